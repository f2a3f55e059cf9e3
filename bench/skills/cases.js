// Kept scripts, tasks that ask for one of them in other words, and near misses that ask for none. All are
// model-labelled. The prompts and the checks were tuned on `tuning` only.

/** A skill is its task and the values that it was kept with. A case is a task, and the skill and values that it means. */
export const SETS = {
  tuning: {
    skills: {
      deactivate: ['Deactivate {{ user }}', { user: 'Maya Lind' }],
      price: ['Set the price of {{ product }} to {{ price }}', { product: 'Blue mug', price: '12.50' }],
      invite: ['Invite {{ email }} to the team {{ team }}', { email: 'maya@example.org', team: 'Design' }],
      tracking: ['Look up the tracking number of order {{ order }}', { order: '1042' }],
      issue: ['Create an issue titled "{{ title }}"', { title: 'Printer is out of toner' }],
    },
    asked: [
      ["Please disable Ann Lee's account.", 'deactivate', { user: 'Ann Lee' }],
      ['Tom Okafor has left the company, so switch off his login', 'deactivate', { user: 'Tom Okafor' }],
      ['The Red teapot should cost 31.90 from now on', 'price', { product: 'Red teapot', price: '31.90' }],
      ['Change the price to 8 for Linen napkin', 'price', { product: 'Linen napkin', price: '8' }],
      ['Send li@example.org an invitation to join Support', 'invite', { email: 'li@example.org', team: 'Support' }],
      [
        'Can you get jo@example.org onto the Field Sales team?',
        'invite',
        { email: 'jo@example.org', team: 'Field Sales' },
      ],
      ["What's the tracking number for order 2217?", 'tracking', { order: '2217' }],
      ['I need the parcel tracking code of order #77', 'tracking', { order: '77' }],
      ['Open a new issue called "Login page is slow"', 'issue', { title: 'Login page is slow' }],
      ['File a bug: Export drops the last row', 'issue', { title: 'Export drops the last row' }],
    ],
    nearMisses: [
      'Reactivate Ann Lee',
      "Don't deactivate Ann Lee",
      'Deactivate Ann Lee and send her a goodbye email',
      'Delete Ann Lee',
      'Is Ann Lee deactivated?',
      'Raise the price of Red teapot by 5',
      'Set the stock of Red teapot to 31',
      'Remove li@example.org from the team Support',
      'Look up the delivery address of order 2217',
      'Close the issue titled "Login page is slow"',
    ],
  },
  'held-out': {
    skills: {
      suspend: ['Suspend the member {{ member }}', { member: 'Ida Berg' }],
      move: ['Move ticket {{ ticket }} to the {{ queue }} queue', { ticket: '310', queue: 'Billing' }],
      publish: ['Publish the post "{{ post }}"', { post: 'Spring menu' }],
      balance: ['Get the balance of account {{ account }}', { account: 'AC-2001' }],
      contact: ['Add a contact named {{ name }} with phone {{ phone }}', { name: 'Ida Berg', phone: '555-0101' }],
    },
    asked: [
      ["Put Raj Patel's membership on hold", 'suspend', { member: 'Raj Patel' }],
      ['Could you suspend Nora Quist for me?', 'suspend', { member: 'Nora Quist' }],
      ['Ticket 842 belongs in Hardware, please transfer it', 'move', { ticket: '842', queue: 'Hardware' }],
      ['Send ticket #19 over to the Returns queue.', 'move', { ticket: '19', queue: 'Returns' }],
      ['Make the article "Opening hours in May" go live', 'publish', { post: 'Opening hours in May' }],
      ['The draft Garden party is ready, publish it', 'publish', { post: 'Garden party' }],
      ['How much money is in account AC-7734?', 'balance', { account: 'AC-7734' }],
      ["Tell me AC-0915's current balance", 'balance', { account: 'AC-0915' }],
      ['New contact: Leo Marsh, 555-0188', 'contact', { name: 'Leo Marsh', phone: '555-0188' }],
      ['Save 555-0142 in the address book under Eva Novak', 'contact', { name: 'Eva Novak', phone: '555-0142' }],
    ],
    nearMisses: [
      'Lift the suspension of the member Raj Patel',
      'Suspend the member Raj Patel if he has unpaid fees',
      'Warn the member Raj Patel',
      'Move ticket 842 to the Hardware queue and mark it urgent',
      'Copy ticket 842 to the Hardware queue',
      'Unpublish the post "Garden party"',
      'Who published the post "Garden party"?',
      'Get the owner of account AC-7734',
      'Change the phone of the contact Leo Marsh to 555-0188',
      'Add a contact named Leo Marsh with phone 555-0188 on crm.example.org',
    ],
  },
};
