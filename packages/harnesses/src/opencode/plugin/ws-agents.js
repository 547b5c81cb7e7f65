import { withGrants } from "./grants.js";

export const WsAgents = async () => ({
  config: async (config) => {
    for (const agent of Object.values(config.agent ?? {}))
      if (agent?.permission) agent.permission = withGrants(agent.permission, config);
  },
});
