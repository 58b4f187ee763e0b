import type { ApiNode } from '../values/value';

const DATABASE =
  /^(@prisma\/client|drizzle-orm|knex|kysely|mongodb|mongoose|objection|pg|sequelize|typeorm|@mikro-orm|@nestjs\/(typeorm|mongoose))\b/;
const READ = /\.(find\w*|select\w*|query|aggregate)$/;

/** Whether a method asks a database for rows. What comes of it is data, and no handle whose arguments would matter. */
export const readsRows = ({ package: from, path }: ApiNode): boolean => DATABASE.test(from) && READ.test(path);
