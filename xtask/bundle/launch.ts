// Prints the command that a host makes of an unpacked bundle and a user's answers, or null if it would ask for more.
// Usage: node launch.ts FOLDER ANSWERS_AS_JSON
import { readFileSync } from 'node:fs';
import { join, sep } from 'node:path';

import { getMcpConfigForManifest, type McpbManifestAny, type McpbUserConfigValues } from '@anthropic-ai/mcpb';

const [extensionPath, answers] = process.argv.slice(2);
const manifest: McpbManifestAny = JSON.parse(readFileSync(join(extensionPath, 'manifest.json'), 'utf8'));
const userConfig: McpbUserConfigValues = JSON.parse(answers);
const launch = await getMcpConfigForManifest({ manifest, extensionPath, userConfig, systemDirs: {}, pathSeparator: sep });
console.log(JSON.stringify(launch ?? null));
