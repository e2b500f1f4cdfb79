/** How long a socket is listened to, in milliseconds, where no frame can say that nothing more will come. */
export const WAITS = {
  /** For a greeting, until it is known whether there is one. */
  greeting: 3000,
  /** After a greeting, an error, or the frame that ends a conversation's last reply. */
  brief: 1000,
  /** The least silence that ends a reply. */
  quiet: 3000,
  /** The silence that does so after a sign that more is coming. */
  patient: 10_000,
  /** After a conversation has been graded, to learn whether that was too early. */
  linger: { frame: 3000, silence: 10_000 },
};
