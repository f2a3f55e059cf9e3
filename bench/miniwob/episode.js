// Runs in the page: starts a seeded episode with no time limit, hides the benchmark's own panels, and gives the task.
function begin(episode, seed) {
  const { core } = window;
  Math.seedrandom(seed);
  core.EPISODE_MAX_TIME = 2 ** 30;
  core.endEpisode = (reward) => {
    // Synchronous, so that the reward is known before the agent's call returns.
    const request = new XMLHttpRequest();
    request.open('GET', `/reward?episode=${episode}&value=${reward}`, false);
    request.send();
  };
  core.startEpisodeReal();
  const utterance = core.getUtterance();
  const style = document.head.appendChild(document.createElement('style'));
  style.textContent = '#query, #reward-display, #click-canvas, #sync-task-cover { display: none !important }';
  return utterance.utterance ?? utterance;
}

export const beginEpisode = (workspace, episode, seed) =>
  workspace.evaluate(`(${begin})(${JSON.stringify(episode)}, ${JSON.stringify(String(seed))})`);
