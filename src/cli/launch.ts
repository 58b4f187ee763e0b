// The entry of the `jobtrail` command. It readies the engine, and then loads the commands.
import { compileEarly, speedUpFlatMap } from '../scan/engine';
import { requireCompiled } from './bytecode';

compileEarly();
speedUpFlatMap();
requireCompiled('./commands.js');
