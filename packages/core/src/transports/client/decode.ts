import { TextDecoder } from 'node:util';
import { brotliDecompressSync, constants, unzipSync } from 'node:zlib';
import { MAX_REPLY_BYTES } from '../../limits.js';
import { memo } from '../../memo.js';
import { type Fault, fault } from '../../model/events.js';
import { messageOf } from '../../usage-error.js';
import { tooLong } from './cut-short.js';

const rememberDecoder = memo<TextDecoder>();

function decompress(bytes: Buffer, encoding: string): Buffer {
  // Flushing gives the start of a body that was cut.
  const limit = { maxOutputLength: MAX_REPLY_BYTES };
  if (encoding === '' || encoding === 'identity' || bytes.length === 0) return bytes;
  if (encoding === 'br')
    return brotliDecompressSync(bytes, { ...limit, finishFlush: constants.BROTLI_OPERATION_FLUSH });
  return unzipSync(bytes, { ...limit, finishFlush: constants.Z_SYNC_FLUSH });
}

export function decodeBody(bytes: Buffer, contentEncoding: string, contentType: string): string | Fault {
  try {
    const decoder = rememberDecoder(contentType, () => new TextDecoder(/charset="?([\w-]+)/.exec(contentType)?.[1]));
    return decoder.decode(decompress(bytes, contentEncoding));
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ERR_BUFFER_TOO_LARGE') return tooLong();
    return fault('unreadable', `The reply cannot be decoded: ${messageOf(error)}.`, {
      fix: 'Have the agent answer in UTF-8, plain or compressed with gzip or brotli.',
    });
  }
}
