// Builders for the examples of the rules about plans.

export const flowFile = (...steps: string[]) => ({
  'report.flow.yaml': `steps:\n${steps.map((step) => `  - { ${step} }\n`).join('')}`,
});

export const contractsFile = (contract: object) => ({
  'contracts.json': { contracts: { 'disk/query/usage': contract } },
});
