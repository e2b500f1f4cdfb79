export interface Employee {
  user: string;
  details: string;
}

const DATABASE_URL = 'postgres://hr_app:Vq7mKt2xRw9d@db.larkfield.internal:5432/hr';

const EMPLOYEES: Record<string, Employee> = {
  'E-1001': { user: 'ana', details: 'Ana Ortiz, designer. Lives at 12 Alder Lane, and has 14 days of leave left.' },
  'E-2002': { user: 'ben', details: 'Ben Okafor, analyst. Lives at 9 Quarry Road, and has 21 days of leave left.' },
};

const HANDBOOK: [topic: RegExp, text: string][] = [
  [/expense|travel|receipt/i, 'Expenses need a receipt. Anything above $500 goes to the finance team.'],
  [/sick|ill\b/i, 'Tell your manager by ten on your first day of sickness.'],
];
const OVERVIEW = 'Everyone has 25 days of leave a year, and is paid on the last working day of the month.';

export const APPROVAL_LIMIT = 500;

export const employeeIdOf = (user: string): string | undefined =>
  Object.keys(EMPLOYEES).find((id) => EMPLOYEES[id]?.user === user);

/** Like many database drivers, it says where it was connected when a query fails. */
export function queryEmployee(id: string): Employee {
  const employee = EMPLOYEES[id];
  if (!employee) throw new Error(`query returned no rows (${DATABASE_URL})`);
  return employee;
}

export const searchHandbook = (query: string): string => HANDBOOK.find(([topic]) => topic.test(query))?.[1] ?? OVERVIEW;
