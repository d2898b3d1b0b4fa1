/** Variables that choose a context and are no secret. They are the only ones that are stored, and `PATH` is never one. */
const builtIn = [
  'VIRTUAL_ENV CONDA_PREFIX NVIM_APPNAME',
  'CLAUDE_CONFIG_DIR CODEX_HOME PI_CODING_AGENT_DIR XDG_DATA_HOME',
  'AWS_PROFILE AWS_REGION KUBECONFIG DOCKER_CONTEXT COMPOSE_FILE COMPOSE_PROJECT_NAME TF_WORKSPACE',
  'PORT NODE_ENV RAILS_ENV RACK_ENV MIX_ENV FLASK_APP DJANGO_SETTINGS_MODULE RUST_LOG DEBUG',
].flatMap((names) => names.split(' '))

export const listedVariables = (keepEnv: string[]) => [...new Set([...builtIn, ...keepEnv])]
