// Puts GNU parallel in the user's cache if there is none. Without it, one test fails and says so.
import {installConda, isOnPath, unpackDebian} from './packages.js';
import {findParallel, PARALLEL_FOLDER} from './parallel.js';

if (!findParallel()) installConda(PARALLEL_FOLDER, ['parallel']);
if (!findParallel() && isOnPath('apt-get')) unpackDebian(PARALLEL_FOLDER, ['download', 'parallel']);
