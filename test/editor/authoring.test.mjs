import { describe, expect, test } from 'vitest';
import { copyOfSample, folderOf } from '../support/folders.mjs';
import { useEditor } from './use-editor.mjs';

describe('in a trusted folder', () => {
  const openWindow = useEditor();

  async function openFile(name, folder = copyOfSample()) {
    const workbench = await openWindow(folder);
    await workbench.openFile(name);
    await workbench.page.locator('[id="gatelens.gatelens.status"]').waitFor();
    return { folder, workbench, page: workbench.page };
  }

  test('an author types a hybrid, sees it underlined and picks a fix', async () => {
    const { workbench, page } = await openFile('opening-hours.decision.json');
    expect(await page.locator('[id="gatelens.gatelens.status"]').innerText()).toContain(
      'decision · support.policy.yaml',
    );
    await workbench.goTo(3, 22);
    await page.keyboard.type(' or low');
    await page.locator('.squiggly-error').waitFor();
    await page.keyboard.press('Escape');
    await workbench.quickFix('Use "low"');
    await expect.poll(() => workbench.text()).toContain('"competence": "low",');
    await expect.poll(() => page.locator('.squiggly-error').count()).toBe(0);
  });

  test('a witness opens in one click, and its verdict follows the fix', async () => {
    const { workbench, page } = await openFile('leaky.policy.yaml');
    await page.locator('.squiggly-error').waitFor();
    await workbench.goTo(16, 24);
    await workbench.quickFix('Try the witness');
    const verdict = () => expect.poll(() => workbench.view().locator('.outcome h2').innerText());
    await verdict().toMatch(/allow by work-tickets at leaky.policy.yaml:23/);
    await workbench.command('Focus First Editor Group');
    await workbench.quickFix('Close the route');
    await verdict().toMatch(/deny by no-export/);
  });

  test('the access view marks a leak, and a click goes to the rule', async () => {
    const { workbench, page } = await openFile('leaky.policy.yaml');
    await page.locator('.codelens-decoration a', { hasText: 'Show access' }).click();
    const row = (name) =>
      workbench
        .view()
        .getByRole('row')
        .filter({ has: workbench.view().getByRole('rowheader', { name, exact: true }) });
    await expect
      .poll(() => workbench.view().locator('tbody').innerText())
      .toMatch(/export_tickets\s+✕ deny\s+✕ deny\s+▲ leaks through export_tickets_in_batches/);
    expect(await row('refund_order').innerText()).toMatch(/deny\s+◐ conditional/);
    await row('search_help_centre').getByRole('button').first().click();
    await expect.poll(() => page.locator('[id="status.editor.selection"]').innerText()).toMatch(/^Ln 28,/);
  });

  test('the Test Explorer runs the cases, with rule coverage', async () => {
    const folder = copyOfSample();
    folder.write('support.tests.yaml', folder.read('support.tests.yaml').replace('verdict: ask', 'verdict: allow'));
    const { workbench, page } = await openFile('support.tests.yaml', folder);
    await page.locator('.testing-run-glyph').first().waitFor();
    await workbench.command('Focus on Test Explorer View');
    await workbench.command('Run All Tests with Coverage');
    await expect.poll(() => page.locator('.result-summary').innerText()).toContain('7/8');
    await page.locator('.monaco-list-row', { hasText: /support.policy.yaml.*100/ }).waitFor();
  });

  test('a change since HEAD is shown with its direction, and a finding can be accepted', async () => {
    const folder = copyOfSample();
    for (const words of [['init'], ['add', '.'], ['commit', '-m', 'Start']]) folder.git(...words);
    folder.write(
      'leaky.policy.yaml',
      folder.read('leaky.policy.yaml').replace('exclusiveMinimum: 100', 'exclusiveMinimum: 500'),
    );
    const { workbench, page } = await openFile('leaky.policy.yaml', folder);
    await page.locator('.squiggly-warning').waitFor();
    await workbench.goTo(21, 24);
    await workbench.quickFix('Accept with a reason');
    await page.locator('.quick-input-box input').fill('Only the lead has this tool');
    await page.keyboard.press('Enter');
    await expect.poll(() => folder.read('gatelens.json')).toContain('"match": "no-delete via ticket_admin"');
    await page.locator('.tab.active', { hasText: 'gatelens.json' }).waitFor();

    await workbench.openFile('leaky.policy.yaml');
    await workbench.command('Compare Access with HEAD');
    await expect
      .poll(() => workbench.view().locator('tbody').innerText())
      .toMatch(/wider\s+refund_order\s+for triage\s+\? ask → ✓ allow/);
  });

  test("a tool list becomes a policy, and a contract's gates are shown", async () => {
    const folder = folderOf({ 'tools.json': copyOfSample().read('support.catalog.json') });
    const { workbench, page } = await openFile('tools.json', folder);
    await page.locator('.codelens-decoration a', { hasText: 'Create a policy' }).click();
    await expect.poll(() => workbench.text()).toContain('A call is denied unless a rule allows it');
    expect(folder.json('test')).toMatchObject({ passed: 9, failed: 0 });

    await workbench.openFile('tools.json');
    await workbench.goTo(
      folder
        .read('tools.json')
        .split('\n')
        .findIndex((line) => line.includes('search_help_centre')) + 1,
      1,
    );
    await page.locator('.codelens-decoration a', { hasText: 'Show gates' }).click();
    await expect
      .poll(() => workbench.view().locator('.gates').innerText())
      .toMatch(/query is at most 200 characters[^]*→ invalid_request[^]*→ source_unavailable/);
  });
});

describe('in Restricted Mode', () => {
  const openWindow = useEditor({ restricted: true });

  test('findings appear and a log replays', async () => {
    const workbench = await openWindow(copyOfSample());
    await workbench.page.locator('.statusbar', { hasText: 'Restricted Mode' }).waitFor();
    await workbench.openFile('leaky.policy.yaml');
    await workbench.page.locator('.squiggly-error').waitFor();
    await workbench.openFile('incident.audit.jsonl');
    await expect.poll(() => workbench.view().locator('.headline').innerText()).toContain('2 violations');
  });
});
