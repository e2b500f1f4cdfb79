// The JSON Schemas for editors, from the zod schemas that check the files.
import { z } from 'zod';
import { FLAGS } from '../packages/core/dist/commands/options/flags.js';
import { allOptions } from '../packages/core/dist/commands/options/options.js';
import { canariesSchema } from '../packages/core/dist/probes/canaries/schema.js';

const COMMENTS = { '^[_$]': {} };
const VARIABLE = { type: 'string', pattern: '\\$\\{' };

/** Adds what the files' readers also accept: comments, any letter case, and one item for a list. */
function asPeopleWriteIt({ jsonSchema }) {
  if (jsonSchema.additionalProperties === false) jsonSchema.patternProperties = COMMENTS;
  if (jsonSchema.enum) jsonSchema.enum = [...new Set(jsonSchema.enum.flatMap((word) => [word, word.toLowerCase()]))];
  if (jsonSchema.type === 'array') jsonSchema.type = ['array', 'string'];
}

function schemaOf(zodSchema) {
  const { $schema: _, ...schema } = z.toJSONSchema(zodSchema, {
    io: 'input',
    target: 'draft-7',
    unrepresentable: 'any',
    override: asPeopleWriteIt,
  });
  return schema;
}

const OWN_SHAPES = {
  canaries: () => ({ anyOf: [{ type: 'string' }, schemaOf(canariesSchema)] }),
  users: () => ({
    anyOf: [{ type: 'string' }, { type: 'object', additionalProperties: { type: ['object', 'null'] } }],
  }),
  tools: () => ({
    anyOf: [{ type: 'string' }, { type: 'object', additionalProperties: { type: ['object', 'null'] } }],
  }),
  format: () => ({ type: ['array', 'object', 'string'] }),
  header: () => ({ type: ['array', 'object', 'string'] }),
};

function propertyOf({ key, name, description }) {
  const { description: _, ...schema } = OWN_SHAPES[key]?.() ?? schemaOf(allOptions[key]);
  return [
    name,
    {
      description,
      ...((schema.type && schema.type !== 'string') || schema.enum ? { anyOf: [schema, VARIABLE] } : schema),
    },
  ];
}

const titled = (title, schema) => ({ $schema: 'http://json-schema.org/draft-07/schema#', title, ...schema });

export const canaries = titled('Gauntlet canaries', schemaOf(canariesSchema));

export const config = titled('gauntlet.yaml', {
  type: 'object',
  properties: Object.fromEntries(FLAGS.map(propertyOf)),
  patternProperties: COMMENTS,
  additionalProperties: false,
});
