import type { Decision as CompleteDecision } from '../generated/decision';
import type { Place } from './place';

/** A decision with its faulty fields left out, so that rules see only values they can trust. */
export type Decision = Partial<Omit<CompleteDecision, 'availability' | 'proposed_effect'>> & {
  availability?: Partial<CompleteDecision['availability']>;
  proposed_effect?: Partial<NonNullable<CompleteDecision['proposed_effect']>> | null;
};

export interface PlacedDecision {
  decision: Decision;
  at: Place;
  /** A team's own contract schema has judged the reason code already. */
  ownContract?: boolean;
}
