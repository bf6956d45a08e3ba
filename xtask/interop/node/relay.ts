// Sends a job's requests through an official TypeScript client, and prints what the client made of the answers.
// Usage: node relay.ts v1|v2 JOB.json
import { readFileSync } from 'node:fs';

import { Client as ClientV2, StreamableHTTPClientTransport as HttpV2 } from '@modelcontextprotocol/client';
import { StdioClientTransport as StdioV2 } from '@modelcontextprotocol/client/stdio';
import { Client as ClientV1 } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport as StdioV1 } from '@modelcontextprotocol/sdk/client/stdio.js';
import { StreamableHTTPClientTransport as HttpV1 } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import type { Transport as TransportV1 } from '@modelcontextprotocol/sdk/shared/transport.js';

type Request =
  | { method: 'tools/call'; params: { name: string; arguments: Record<string, unknown> } }
  | { method: 'resources/list' | 'prompts/list' }
  | { method: 'resources/read'; params: { uri: string } }
  | { method: 'prompts/get'; params: { name: string; arguments: Record<string, string> } };

interface Job {
  server: { url: string } | { command: string; args: string[] };
  era: 'legacy' | 'modern';
  requests: Request[];
}

interface Connection {
  client: ClientV1 | ClientV2;
  protocolVersion: string | undefined;
}

const identity = { name: 'orders-interop', version: '0' };

async function connectV1({ server }: Job): Promise<Connection> {
  const client = new ClientV1(identity);
  const transport: TransportV1 = 'url' in server ? new HttpV1(new URL(server.url)) : new StdioV1(server);
  // This client tells the negotiated version to its transport and to nobody else.
  let protocolVersion: string | undefined;
  const tellTransport = transport.setProtocolVersion?.bind(transport);
  transport.setProtocolVersion = (version: string): void => {
    protocolVersion = version;
    tellTransport?.(version);
  };
  await client.connect(transport);
  return { client, protocolVersion };
}

async function connectV2({ server, era }: Job): Promise<Connection> {
  const client = new ClientV2(identity, { versionNegotiation: { mode: era === 'modern' ? 'auto' : 'legacy' } });
  await client.connect('url' in server ? new HttpV2(new URL(server.url)) : new StdioV2(server));
  return { client, protocolVersion: client.getNegotiatedProtocolVersion() };
}

function send(client: Connection['client'], request: Request): Promise<unknown> {
  switch (request.method) {
    case 'tools/call':
      return client.callTool(request.params);
    case 'resources/list':
      return client.listResources();
    case 'resources/read':
      return client.readResource(request.params);
    case 'prompts/list':
      return client.listPrompts();
    case 'prompts/get':
      return client.getPrompt(request.params);
  }
}

const [major, jobFile] = process.argv.slice(2);
const job: Job = JSON.parse(readFileSync(jobFile, 'utf8'));
const { client, protocolVersion } = await (major === 'v1' ? connectV1(job) : connectV2(job));
// Listing the tools is what makes the client check each result against its outputSchema.
const { tools } = await client.listTools();
const results: unknown[] = [];
for (const request of job.requests) {
  results.push(await send(client, request).catch((error: unknown) => ({ thrown: String(error) })));
}
console.log(JSON.stringify({ protocolVersion, serverName: client.getServerVersion()?.name, tools, results }));
await client.close();
