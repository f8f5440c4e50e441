import workerpool from 'workerpool';
import {FILE_TASKS} from './file-tasks.js';

workerpool.worker(FILE_TASKS);
