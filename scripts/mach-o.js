import {readFileSync, writeFileSync} from 'node:fs';

const HEADER_SIZE = 32;
const [COMMAND_COUNT, COMMANDS_SIZE] = [16, 20];
const CODE_SIGNATURE = 0x1d;

/** Bun leaves its own signature on an Intel Mac executable, where it no longer matches. Intel Macs run unsigned programs, but not those. */
export function dropSignature(path) {
  const file = readFileSync(path);
  const end = HEADER_SIZE + file.readUInt32LE(COMMANDS_SIZE);
  for (let offset = HEADER_SIZE; offset < end; offset += file.readUInt32LE(offset + 4)) {
    if (file.readUInt32LE(offset) !== CODE_SIGNATURE) continue;
    const size = file.readUInt32LE(offset + 4);
    file.copyWithin(offset, offset + size, end).fill(0, end - size, end);
    file.writeUInt32LE(file.readUInt32LE(COMMAND_COUNT) - 1, COMMAND_COUNT);
    file.writeUInt32LE(end - HEADER_SIZE - size, COMMANDS_SIZE);
    return writeFileSync(path, file);
  }
}
