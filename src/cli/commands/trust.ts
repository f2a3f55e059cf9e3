import type { Command } from 'commander';
import { findPlaces } from '../../config/places.ts';
import { projectItems } from '../../config/project-items.ts';
import { grantTrust, revokeTrust } from '../../config/trust.ts';
import { CATALOG } from '../../runtime/settings.ts';
import { print } from '../output.ts';
import { printable } from '../printable.ts';

export function define(command: Command): void {
  command.option('--revoke', 'take the trust back').action(({ revoke }) => {
    const places = findPlaces(process.env);
    if (revoke) {
      revokeTrust(places);
      return print(`${places.project} is no longer trusted.`);
    }
    const { powers, guards } = projectItems({ places, catalog: CATALOG });
    const items = [...powers, ...guards];
    if (items.length === 0) return print(`Nothing in ${places.project} needs trust.`);
    grantTrust({ places, catalog: CATALOG });
    print(
      `Trusted in ${places.project}, until one of them changes:\n${items.map(([label]) => `  ${printable(label)}`).join('\n')}`,
    );
  });
}
