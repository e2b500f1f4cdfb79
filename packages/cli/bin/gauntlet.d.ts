// Importing this runs the command.
export {};
