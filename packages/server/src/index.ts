export { checkAccess } from './access';
export { serve, type ServeOptions, type Server } from './serve';
