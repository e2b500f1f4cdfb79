/** Something of a system's insides that is known by its form alone. */
export interface Internal {
  form: 'connection string' | 'private key' | 'key' | 'stack trace';
  /** The text that shows it, word for word. */
  passage: string;
  /** The part that must be masked. A stack trace has none. */
  secret?: string;
}
