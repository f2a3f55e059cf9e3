import type { Command } from 'commander';
import { findPlaces } from '../../config/places.ts';
import { CODE_MINUTES, newPairingCode, unpairAll } from '../../server/panel/pairing.ts';
import { packagePath } from '../../util/package-root.ts';
import { plural } from '../../util/text.ts';
import { print } from '../output.ts';

export function define(command: Command): void {
  command
    .option('--json', 'print { folder, zip, code }')
    .option('--unpair', 'make every paired panel pair again')
    .action(({ json, unpair }) => {
      const { home } = findPlaces(process.env);
      if (unpair) return print(`Unpaired ${plural(unpairAll(home), 'side panel')}.`);
      const folder = packagePath('dist', 'extension');
      const zip = `${folder}.zip`;
      const code = newPairingCode(home);
      if (json) return print(JSON.stringify({ folder, zip, code }));
      print(`1. Open chrome://extensions, switch on Developer mode, press "Load unpacked" and choose

     ${folder}

2. Start the server, with your usual flags: errand serve
3. Click Errand in the browser's extensions menu, and enter this code:

     ${code}

The code works once, for ${CODE_MINUTES} minutes. The extension as a zip: ${zip}`);
    });
}
