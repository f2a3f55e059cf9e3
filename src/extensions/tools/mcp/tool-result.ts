import { type CallToolResult, fromJsonSchema, type Tool } from '@modelcontextprotocol/client';

interface ToolOutput {
  text: string;
  /** The media types of the parts that are not text. */
  leftOut: string[];
  /** For code that made the call. */
  value: unknown;
}

/** The SDKs' servers check a tool's output once it has done its work, and report a misfit in these words. */
export const isOutputFault = (text: string): boolean => /^(MCP error -\d+: )*Output validation error\b/.test(text);

/** A schema that cannot be compiled holds nothing against a result. */
export async function fitsDeclaration({ outputSchema }: Tool, { structuredContent }: CallToolResult): Promise<boolean> {
  if (!outputSchema) return true;
  try {
    const schema = fromJsonSchema(outputSchema as Parameters<typeof fromJsonSchema>[0]);
    return !(await schema['~standard'].validate(structuredContent)).issues;
  } catch {
    return true;
  }
}

export function outputOf({ content = [], structuredContent }: CallToolResult): ToolOutput {
  const texts: string[] = [];
  const leftOut: string[] = [];
  for (const part of content) {
    if (part.type === 'text') texts.push(part.text);
    else if (part.type === 'resource_link') texts.push(`${part.name}: ${part.uri}`);
    else if (part.type !== 'resource') leftOut.push(part.mimeType);
    else if ('text' in part.resource) texts.push(part.resource.text);
    else leftOut.push(part.resource.mimeType ?? part.type);
  }
  const text = texts.join('\n') || (leftOut.length === 0 && JSON.stringify(structuredContent)) || '';
  return { text, leftOut, value: structuredContent ?? text };
}
