export { ErrandError } from './core/errors.ts';
