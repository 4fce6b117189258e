/**
 * The options that the server was given to guard commands, such as `--isolate`. `setup` fills this in.
 * @type {string[]}
 */
export const serverGuards = [];
