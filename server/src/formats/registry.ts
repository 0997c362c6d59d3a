import { claudeCodeFormat } from './claude-code';
import { detAcpFormat } from './det-acp';
import type { Format } from './format';
import { HQ_FORMATS } from './hq';
import { catalogFormat } from './native/catalog';
import { configurationFormat } from './native/configuration';
import { decisionFormat } from './native/decision';
import { decisionContractFormat } from './native/decision-contract';
import { policyFormat } from './native/policy';
import { testsFormat } from './native/tests';
import { OPENCLAW_FORMATS } from './openclaw';
import { URIRUN_FORMATS } from './urirun';

/** In the order in which they may claim a file. */
export const FORMATS: readonly Format[] = [
  configurationFormat,
  decisionContractFormat,
  decisionFormat,
  policyFormat,
  testsFormat,
  catalogFormat,
  detAcpFormat,
  claudeCodeFormat,
  ...HQ_FORMATS,
  ...OPENCLAW_FORMATS,
  ...URIRUN_FORMATS,
];
