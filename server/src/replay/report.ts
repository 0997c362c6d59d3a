import { counted, escapeMarkup, unicodeEscape } from '../base/words';
import type { ReportData, Story } from './protocol';
import type { Replay } from './replay';

/** About what a ticket system takes as an attachment, and a browser opens at once. */
const MOST_STORIES = 2000;
const MOST_CHARACTERS = 12_000_000;

/** A report names files but not where they were kept. */
function withoutPaths(story: Story): Story {
  const { recomputed, recordedRule } = story;
  return {
    ...story,
    file: story.log,
    recordedRule: recordedRule && { ...recordedRule, file: recordedRule.name },
    recomputed: recomputed && { ...recomputed, at: recomputed.at && { ...recomputed.at, file: recomputed.at.name } },
  };
}

/** What a saved report holds: the rows that pass the filter, or of a large log those with findings, and word of the rest. */
export async function reportOf(
  replay: Replay,
  filter: string,
  keeps: (story: Story) => boolean = () => true,
): Promise<ReportData> {
  const summary = await replay.summary();
  const all = await replay.view('');
  const isNarrowed = filter.trim() === '' && all.count > MOST_STORIES;
  const view = await replay.view(isNarrowed ? 'finding:*' : filter);
  const stories: Story[] = [];
  let characters = 0;
  for (let index = 0; index < view.count && stories.length < MOST_STORIES && characters < MOST_CHARACTERS; index++) {
    const story = replay.storyOf(replay.factsAt(view.at(index)).key);
    if (!story || !keeps(story)) continue;
    stories.push(withoutPaths(story));
    characters += JSON.stringify(story).length;
  }
  const which = isNarrowed ? 'that have findings' : filter.trim() === '' ? 'that fit' : 'that were asked for';
  const leftOut = `This report holds ${counted(stories.length, 'row')} ${which}, and leaves out ${counted(all.count - stories.length, 'other')}. The totals are for the whole log.`;
  return {
    summary: { ...summary, remarks: stories.length < all.count ? [leftOut, ...summary.remarks] : summary.remarks },
    stories,
  };
}

/** One file with no outside reference. Its policy lets only the view's own script run. */
export function reportHtml(
  data: ReportData,
  script: string,
  style: string,
  digestOf: (text: string) => string,
): string {
  const json = JSON.stringify(data).replace(/[<>&\u2028\u2029]/g, unicodeEscape);
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; script-src 'sha256-${digestOf(script)}'; style-src 'sha256-${digestOf(style)}'">
<title>${escapeMarkup(data.summary.title)} · Gatelens</title>
<style>${style}</style>
</head>
<body class="report">
<script type="application/json" id="report">${json}</script>
<script>${script}</script>
</body>
</html>
`;
}
