export { checkAccess } from './access';
export { applyErasures } from './follower';
export { serve, type ServeOptions, type Server } from './serve';
