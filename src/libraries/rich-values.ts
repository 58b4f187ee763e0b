/** Objects that packages give, with members that their JSON has not. `at` matches the access path that makes one. */
const RICH_VALUES: readonly { packages: RegExp; at: RegExp; members: string }[] = [
  {
    packages: /^(mongoose|@nestjs\/mongoose|sequelize|sequelize-typescript)$/,
    at: /\.(create|find(One|ById|ByPk)\w*)\(\)(\.(populate|select|exec|orFail)\(\))*$/,
    members: 'save update updateOne deleteOne destroy reload increment populate toObject toJSON',
  },
  {
    packages: /^(dayjs|moment|moment-timezone)$/,
    at: /^(utc|tz)?\(\)(\.(add|subtract|startOf|endOf|tz|utc)\(\))*$/,
    members: 'format add subtract diff isBefore isAfter isSame startOf endOf fromNow toDate toISOString unix',
  },
  {
    packages: /^luxon$/,
    at: /^DateTime\.\w+\(\)(\.(plus|minus|startOf|endOf|setZone|toUTC)\(\))*$/,
    members: 'toFormat plus minus diff startOf endOf setZone toISO toJSDate toMillis',
  },
  {
    packages: /^(decimal\.js|big\.js|bignumber\.js|@prisma\/client)$/,
    at: /^((Prisma\.)?Decimal|Big|BigNumber)?\(\)(\.(plus|minus|times|mul|div)\(\))*$/,
    members: 'plus minus times mul div add sub eq gt gte lt lte isZero toFixed toNumber',
  },
  { packages: /^(mongoose|mongodb|bson)$/, at: /^(Types\.)?ObjectId\(\)$/, members: 'equals toHexString getTimestamp' },
  { packages: /^(global|url)$/, at: /^URL\(\)$/, members: 'href origin host hostname pathname searchParams' },
];

export function methodsLostBy(name: string, path: string): string[] | undefined {
  return RICH_VALUES.find(({ packages, at }) => packages.test(name) && at.test(path))?.members.split(' ');
}
