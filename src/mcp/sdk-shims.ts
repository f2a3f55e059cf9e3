// The build gives these to the MCP SDK in place of its own for Node, whose validator is slow to load and is needed
// only for questions to the client, which we never ask.
export { default as process } from 'node:process';
export { CfWorkerJsonSchemaValidator as DefaultJsonSchemaValidator } from '@modelcontextprotocol/server/validators/cf-worker';
