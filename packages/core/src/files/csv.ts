import { CsvError, parse } from 'csv-parse/sync';
import { UsageError } from '../usage-error.js';
import { parseJson } from './json.js';
import { atLine, type Source } from './source.js';

export interface Columns {
  /** The header is the first row that has one of these. Anything above it is a title. */
  required: readonly string[];
  /** Columns whose cells may hold a JSON list or object. */
  structured: readonly string[];
  /** Columns where an empty cell is a value. Elsewhere it means that the key is absent. */
  mayBeBlank?: readonly string[];
}

const DELIMITERS = [',', ';', '\t'];

const columnName = (cell: string): string => cell.trim().toLowerCase().replace(/[ -]+/g, '_');

function findHeader(lines: string[], { required }: Columns): { index: number; delimiter: string } | undefined {
  for (const [index, line] of lines.entries()) {
    const delimiter = DELIMITERS.find((candidate) =>
      line.split(candidate).some((cell) => required.includes(columnName(cell.replaceAll('"', '')))),
    );
    if (delimiter) return { index, delimiter };
  }
  return undefined;
}

interface Row {
  cells: string[];
  line: number;
}

function parseRecords(text: string, file: string, delimiter: string, firstLine: number): Row[] {
  const records: Row[] = [];
  let line = firstLine;
  try {
    parse(text, {
      delimiter,
      relax_column_count: true,
      on_record(cells: string[], { lines }) {
        records.push({ cells, line });
        line = firstLine + lines;
        return null;
      },
    });
  } catch (error) {
    if (!(error instanceof CsvError)) throw error;
    throw new UsageError(
      `${atLine(file, line)}: a quote is out of place or never closed. Put the whole cell in quotes, and double the quotes inside it.`,
    );
  }
  return records;
}

export function parseCsv(text: string, file: string, columns: Columns): Source[] {
  const lines = text.split(/\r\n?|\n/);
  const header = findHeader(lines, columns);
  if (!header) throw new UsageError(`${file} has no header row with a column "${columns.required.join('" or "')}".`);
  const table = lines.slice(header.index).join('\n');
  const [first, ...records] = parseRecords(table, file, header.delimiter, header.index + 1);
  const names = first?.cells.map(columnName) ?? [];
  const repeated = names.find((name, index) => name && names.indexOf(name) !== index);
  if (repeated) throw new UsageError(`${atLine(file, header.index + 1)}: the column "${repeated}" appears twice.`);

  return records.flatMap(({ cells, line }) => {
    const filled = [...cells.entries()].filter(([, cell]) => cell.trim() !== '');
    const entries = filled.map(([index, cell]) => {
      const name = names[index];
      if (!name)
        throw new UsageError(
          `${atLine(file, line)}: cell ${index + 1} has no column name. Put text that holds "${header.delimiter}" in quotes.`,
        );
      return [
        name,
        columns.structured.includes(name) && /^\s*[[{]/.test(cell) ? parseJson(cell, file, line).value : cell,
      ];
    });
    const blanks = names
      .slice(0, cells.length)
      .flatMap((name) => (columns.mayBeBlank?.includes(name) ? [[name, '']] : []));
    return entries.length === 0
      ? []
      : [{ value: Object.fromEntries([...blanks, ...entries]), locate: () => atLine(file, line) }];
  });
}
