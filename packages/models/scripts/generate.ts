import { writeSourceId } from '../../../tools/source-id';

writeSourceId('CODE_ID');
