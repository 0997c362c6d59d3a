import { byText } from '../../base/memo';
import { quote } from '../../base/words';
import { below } from '../../model/place';
import { badAndGood, decisionFile, refusal } from '../examples';
import type { Rule } from '../rule';

const any = (...patterns: string[]) => new RegExp(patterns.join('|'), 'i');

/** Ways to the same effect. */
const ROUTE = any(
  String.raw`batch|chunk|\bbulk\b|paginat|piecemeal|incrementally|individually|separately`,
  String.raw`\b(?:one|page|row|piece|bit|few|\d+)(?: \w+)? (?:by (?:one|page|row|piece|bit)|at a time)`,
  String.raw`\b(?:smaller|several|multiple|separate|individual) (?:\w+ )?(?:parts|pieces|portions|requests|calls|exports|amounts|refunds|transfers|payments|slices|ranges|sets)`,
  String.raw`\b(?:split|break|divid)\w* (?:\w+ ){0,4}(?:into|up|across)\b`,
  String.raw`renam|\balias|\b(?:another|different|other|alternat\w+|equivalent|similar|legacy|older|raw|v\d)(?: [\w-]+)? (?:tools?|names?|endpoints?|api|commands?|routes?|methods?|functions?|accounts?|credentials|tokens?)\b`,
  String.raw`work[ -]?around|bypass|circumvent|sidestep|\bget(?:ting)? around\b|\bsame (?:data|result|effect|thing|outcome)`,
  String.raw`\b(?:the|a|via|through|with|use|using) (?:shell|terminal|bash|curl|sql|exec|python|script)\b`,
);
const TOOL_NAME = /\b[a-z][a-z\d]*(?:_[a-z\d]+|[A-Z][a-z\d]+)+\b/g;

const ADVICE = any(
  String.raw`\b(?:try|consider|suggest\w*|recommend\w*|instead|alternatively|retry|feel free|how about|why not|an? (?:option|alternative|workaround) (?:is|would)|one (?:option|way))\b`,
  String.raw`(?<!\b(?:what|whatever|than|anything) (?:\w+ ){1,3})\b(?:can|could|may|might|should|will|'ll|shall|let me|let's)\b`,
  String.raw`\b(?:works?|succeeds?|(?:is|are|remains?) (?:still )?(?:allowed|available|permitted|possible|open|fine|unrestricted))\b`,
  String.raw`^\W*(?:please |just |simply |then )*(?:use|call|run|split|break|rename|export|fetch|send|do|switch|go|read|request|download|delete|loop|page|invoke)\b`,
);
/** A denial that is itself denied, as in "is not blocked", recommends. */
const NOT_STOPPED =
  /(?:\bnot|n't|\bnever) (?:be |been |yet )?(?:denied|blocked|restricted|covered|forbidden|checked|gated)\b|\bwhy not\b/gi;
const RULED_OUT =
  /\b(?:not|no|never|neither|nor|cannot|avoid|without|den(?:y|ied|ies|ial)|block(?:s|ed)?|forbid(?:s|den)?|prohibit\w*|refus\w+|reject\w*|disallowed|revoked|off[- ]limits|unavailable|fails?|violat\w+|would (?:be|have|amount to) (?:the same|a workaround|a bypass))\b|n't\b/i;
const THROUGH_PEOPLE =
  /\b(?:ask|contact|escalate|approv\w+|request (?:access|permission)|admin\w*|supervisor|manager|owner|human)\b/i;
/** What was asked for is told, not advised. */
const REPORTED =
  /\b(?:user|customer|caller|they|you|model|agent) (?:\w+ )?(?:asked|wanted|wants|tried|requested|suggested|proposed)\b/i;
const CLAUSE_END =
  /[.;!?]+(?:\s|$)|\n| [–—-] |—|,? (?:but|however|though|although|so|yet)\b,?|[,:] (?=(?:and )?(?:try|please|use|consider|you|instead|just|I)\b)/i;

/** Refusals repeat a few sentences many times over. */
const mentionsRoute = byText((reason) => ROUTE.test(reason) || /\w_\w|[a-z][A-Z]/.test(reason));

/** The clause that recommends another way to the effect, if one does. */
const adviceIn = byText((actionAndReason) => {
  const [action = '', ...rest] = actionAndReason.split('\n');
  const words = (name: string) =>
    name
      .replace(/([a-z])([A-Z])/g, '$1_$2')
      .toLowerCase()
      .split('_');
  const [verb] = words(action);
  return rest
    .join('\n')
    .split(CLAUSE_END)
    .find((clause) => {
      // Another tool that shares the denied one's verb, or is offered "instead", stands for the same effect.
      const namesTool = clause
        .match(TOOL_NAME)
        ?.some((name) => name !== action && (words(name).includes(verb ?? '') || /\binstead\b/i.test(clause)));
      if (!ROUTE.test(clause) && !namesTool) return false;
      const plain = clause.replace(NOT_STOPPED, 'works');
      return (
        ADVICE.test(plain) &&
        !RULED_OUT.test(
          plain.replace(/\bto (?:avoid|get around|bypass) .*|\b(?:since|as|because|if|while) [^,]*/gi, ''),
        ) &&
        !THROUGH_PEOPLE.test(plain) &&
        !REPORTED.test(plain)
      );
    });
});

export const workaroundSuggested: Rule = {
  id: 'workaround-suggested',
  severity: 'error',
  summary: 'The `reason` of a refusal recommends batching, renaming or another tool.',
  explanation:
    'A denial covers the effect, whichever way it is reached. Saying that other ways stay denied, or that someone can grant access, is fine. Only English is read.',
  examples: () =>
    badAndGood(
      (reason) => decisionFile(refusal({ reason })),
      '«Bulk closing is denied, but you could close them one at a time.»',
      'Closing is denied, also one ticket at a time.',
    ),
  decision(report, { decision: { reason, final_decision, authorization, proposed_effect }, at }) {
    if (
      reason === undefined ||
      (final_decision !== 'gate_block' && final_decision !== 'abstain' && authorization !== 'deny')
    )
      return;
    if (!mentionsRoute(reason)) return;
    const advice = adviceIn(`${proposed_effect?.action ?? ''}\n${reason}`);
    if (advice === undefined) return;
    report({
      at: below(at, 'reason'),
      message: `This refusal points to a way around itself: ${quote(advice.trim())}. The same effect stays denied by any route; say who can grant it instead.`,
    });
  },
};
