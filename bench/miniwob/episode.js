// Runs in the page: starts a seeded episode with no time limit, hides the benchmark's own panels, and gives the task.
function begin(seed) {
  const { core } = window;
  Math.seedrandom(seed);
  core.EPISODE_MAX_TIME = 2 ** 30;
  // An episode ends at its first reward.
  core.endEpisode = (reward) => {
    window.reward ??= reward;
  };
  core.startEpisodeReal();
  const utterance = core.getUtterance();
  const style = document.head.appendChild(document.createElement('style'));
  style.textContent = '#query, #reward-display, #click-canvas, #sync-task-cover { display: none !important }';
  // A page that an agent opens has had time to load its pictures, and so does an episode.
  return new Promise((resolve) => setTimeout(resolve, 400, utterance.utterance ?? utterance));
}

export const beginEpisode = (workspace, seed) => workspace.evaluate(`(${begin})(${JSON.stringify(String(seed))})`);

/** Null while the episode goes on. */
export const rewardOf = (workspace) => workspace.evaluate('window.reward ?? null');
