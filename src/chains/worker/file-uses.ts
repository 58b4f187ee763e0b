import { evaluate, type Flow, type Frame, type Value } from '../../flow';
import { uniqueBy } from '../../model/lists';
import type { Place } from '../../model/place';
import { defineQuery } from '../../query/define';
import { uncast } from '../../syntax/names';
import type { Expr } from '../../syntax/tree';
import { folderOf } from './folders';
import { placeOfStep, stepsOf, type Reach } from './reach';
import type { CallStep } from './step';

/** Packages that open the files whose paths they are given, beyond those with a file or process effect. */
const OPENS_FILES =
  /^(sharp|jimp|gm|fluent-ffmpeg|csvtojson|xlsx|exceljs|adm-zip|unzipper|extract-zip|tar|archiver|tesseract\.js|pdf[\w-]*|mammoth|minio|cloudinary|glob|fast-glob)$/;

/** A path that a handler opens. */
export interface FileUse {
  at: Place;
  /** What is known of its start, with no variable set. */
  folder?: string;
  /** The variable that gives its start. */
  variable?: string;
  /** The part of the job that it is. */
  pathInJob?: string;
}

function opensFiles({ effect, external }: CallStep): boolean {
  const isPromisified = external?.package === 'util' && external.path === 'promisify()';
  return effect?.kind === 'file' || effect?.kind === 'process' || isPromisified || OPENS_FILES.test(external?.package ?? '');
}

function leadingVariable(value: Value): string | undefined {
  const [first] = value.kind === 'text' ? value.parts : [];
  return typeof first === 'object' ? leadingVariable(first) : value.env?.[0];
}

function useOf(flow: Flow, expr: Expr, frame: Frame): Omit<FileUse, 'at'> {
  const values = flow.withoutCallerSearch(() => evaluate(flow, expr, frame));
  return {
    folder: folderOf(flow, values, frame.fn.module.file),
    variable: values.map(leadingVariable).find(Boolean),
    pathInJob: values.find((value) => value.kind === 'job')?.path,
  };
}

/** The arguments that may be paths: the first two, and the words of a command line. */
function pathArguments({ op }: CallStep): Expr[] {
  const takesTwo = /^(copy|cp|rename|move|exec|spawn|run|fPut|fGet)/i.test(op.name);
  return op.args
    .slice(0, takesTwo ? 3 : 1)
    .map(uncast)
    .flatMap((arg) => (arg.kind === 'array' ? arg.elements : [arg]))
    .filter(({ kind }) => kind !== 'function' && kind !== 'object');
}

export const fileUsesOf = defineQuery({ onCycle: [] }, (flow: Flow, reach: Reach): readonly FileUse[] =>
  uniqueBy(
    stepsOf(reach, 'call').filter(({ step, possible }) => !possible && opensFiles(step)),
    ({ step }) => step,
  ).flatMap((call) => pathArguments(call.step).map((arg) => ({ at: placeOfStep(call), ...useOf(flow, arg, call.step.frame) }))),
);
