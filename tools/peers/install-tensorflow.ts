// Installs what the tests of `--backend tensorflow` need, into .peers/.
import { tfjsNode } from './install';

tfjsNode();
