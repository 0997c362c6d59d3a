// In Node 20, an object that starts with a spread and has more after it gets a hidden class of its own each time,
// which slows all code that reads it. A spread of nothing in front leaves the object as it is, and avoids that.
import { parse } from 'acorn';
import { simple } from 'acorn-walk';

export function withSharedShapes(code) {
  const starts = [];
  simple(parse(code, { ecmaVersion: 'latest' }), {
    ObjectExpression({ properties: [first, second] }) {
      if (second && first.type === 'SpreadElement') starts.push(first.start);
    },
  });
  starts.sort((a, b) => a - b);
  return [0, ...starts].map((from, index) => code.slice(from, starts[index])).join('...null,');
}
