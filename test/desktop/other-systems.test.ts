import { expect, test } from 'vitest';
import { parseStartApps } from '../../src/surfaces/desktop/programs/packaged-apps.ts';
import { fieldOf, wheelTurn } from '../../src/surfaces/desktop/xa11y/platform-quirks.ts';

// macOS and Windows are not at hand, so these hold the code to what xa11y's source says that it passes on.

test('scrolling down and to the right is given to each system with its own signs', () => {
  expect(['linux', 'darwin', 'win32'].map((platform) => wheelTurn(2, 5, platform))).toEqual([
    [2, 5],
    [-2, -5],
    [2, -5],
  ]);
});

test("Windows' packaged apps are listed, and its other Start entries are left to their shortcuts", () => {
  const listed = [
    { Name: 'Calculator', AppID: 'Microsoft.WindowsCalculator_8wekyb3d8bbwe!App' },
    { Name: 'Task Manager', AppID: '{1AC14E77-02E7-4E5D-B744-2EB1AE5198B7}\\Taskmgr.exe' },
  ];
  expect(parseStartApps(`\ufeff${JSON.stringify(listed)}\r\n`)).toMatchObject([
    {
      name: 'Calculator',
      command: ['explorer.exe', 'shell:AppsFolder\\Microsoft.WindowsCalculator_8wekyb3d8bbwe!App'],
    },
  ]);
});

test('kinds of text field are told apart', () => {
  const field = (role, raw, value = '') => fieldOf({ role, raw, value, name: 'Entry', editable: role !== 'web_area' });
  const [line, lines] = [false, true].map((multiline) => ({ editable: true, multiline, password: false }));
  expect(field('web_area', { control_type_id: 50030, class_name: 'RichEditD2DPT' })).toEqual(lines);
  expect(field('web_area', { control_type_id: 50030, class_name: 'Chrome_RenderWidgetHostHWND' })).toBeUndefined();
  expect(field('text_field', { control_type_id: 50004, class_name: 'Edit' })).toEqual(line);
  expect(field('text_field', { control_type_id: 50004, class_name: 'Edit' }, 'a\r\nb')).toEqual(lines);
  expect(field('text_field', { control_type_id: 50004, class_name: 'PasswordBox' }).password).toBe(true);
  expect(field('text_field', { ax_role: 'AXTextField', ax_subrole: 'AXSecureTextField' }).password).toBe(true);
});
