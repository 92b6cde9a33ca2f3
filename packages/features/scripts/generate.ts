import { writeSourceId } from '../../../tools/source-id';

writeSourceId('FEATURE_CODE_ID');
