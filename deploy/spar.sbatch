#!/usr/bin/env bash
#SBATCH --job-name=spar
#SBATCH --requeue
#SBATCH --open-mode=append
#SBATCH --signal=B:USR1@120
#
# sbatch [SLURM OPTIONS] deploy/spar.sbatch train CONFIG DIR [LEARNER OPTIONS]
#     Starts or resumes the run in DIR, with one process for each task.
# sbatch [SLURM OPTIONS] deploy/spar.sbatch join DIR [WORKER OPTIONS]
#     Adds one worker for each task to that run.
#
# Every node must see DIR. docs/cluster.md lists the SPAR_ variables.
set -euo pipefail

say() { echo "spar.sbatch: $*" >&2; }

refuse() {
  say "error: $*"
  exit 2
}

# Gives the child's exit status, however many signals interrupt the wait.
await() {
  while kill -0 "$1" 2>/dev/null; do wait "$1" || true; done
  wait "$1"
}

# --- On every node, once for each task ---

is_learner() { [[ $mode == train ]] && ((SLURM_PROCID == 0)); }

# Slurm shows a task its own GPU with --gpus-per-task, and otherwise all that
# the job has on the node, which the node's tasks then take in turn.
choose_gpu() {
  local gpus
  IFS=, read -ra gpus <<<"${CUDA_VISIBLE_DEVICES:-}"
  if [[ -z ${SLURM_STEP_GPUS:-} ]] || ((${#gpus[@]} == 0)); then return 1; fi
  export CUDA_VISIBLE_DEVICES=${gpus[SLURM_LOCALID % ${#gpus[@]}]}
}

# Not every site binds a task to its cores.
count_threads() {
  local neighbours
  IFS=, read -ra neighbours <<<"$SLURM_GTIDS"
  local share=${SLURM_CPUS_PER_TASK:-$((SLURM_CPUS_ON_NODE / ${#neighbours[@]}))}
  echo $((share > 0 ? share : 1))
}

is_port_taken() { grep -qsE "^ *[0-9]+: [0-9A-F]+:$(printf %04X "$1") [0:]+ 0A " /proc/net/tcp{,6}; }

# Another job or a service may have this task's port. It then steps over its neighbours'.
choose_metrics_port() {
  local neighbours
  IFS=, read -ra neighbours <<<"$SLURM_GTIDS"
  metrics_port=$((SPAR_METRICS_PORT + SLURM_LOCALID))
  while is_port_taken "$metrics_port"; do metrics_port=$((metrics_port + ${#neighbours[@]})); done
}

# add_default FLAG VALUE: adds to `command`, unless the user has given that flag.
add_default() {
  local word
  for word in "${command[@]}"; do
    if [[ $word == "$1" || $word == "$1="* ]]; then return; fi
  done
  command+=("$1" "$2")
}

# Trainers come first, so that they are on the learner's node or near it.
worker_role() {
  local first_worker=0
  if [[ $mode == train ]]; then first_worker=1; fi
  if ((SLURM_PROCID < first_worker + trainers)); then
    echo trainer
  elif ((SLURM_PROCID < tasks - evaluators)); then
    echo actor
  else
    echo evaluator
  fi
}

# Sets `command` to this task's role. The arguments are the user's options.
choose_command() {
  command=("${spar[@]}")
  if is_learner; then
    # With no evaluator beside it, the first task plays every role.
    if ((evaluators > 0)); then command+=(learner); else command+=(train); fi
    command+=("$config" --dir "$dir" "$@")
    add_default --listen 0.0.0.0:0
  else
    command+=("$(worker_role)")
    command+=(--learner "@$dir/address")
    if [[ $mode == join ]]; then command+=("$@"); fi
  fi
  command+=(--credentials "$credentials")
  if [[ ${command[${#spar[@]}]} == actor ]]; then add_default --grace-seconds "$grace"; fi
  add_default --threads "$(count_threads)"
  if choose_gpu; then add_default --device cuda; else add_default --device cpu; fi
  if [[ ${SPAR_METRICS_PORT:-} ]]; then
    choose_metrics_port
    add_default --metrics "0.0.0.0:$metrics_port"
  fi
}

# Some sites signal only this shell, and others Spar too. A second SIGTERM would
# cut its checkpoint short, but SIGHUP is a clean stop however often it comes.
pass_on_stop() {
  stopping=yes
  if [[ $child ]]; then kill -HUP "$child" 2>/dev/null || true; fi
}

# deserves_restart STATUS: a worker's 1 may be a passing fault of its GPU, while 2
# is a mistake in its options. Any role may have lost a race for its port.
deserves_restart() {
  (($1 > 128)) || { (($1 == 1)) && ! is_learner; } ||
    { (($1 != 0)) && [[ $metrics_port ]] && is_port_taken "$metrics_port"; }
}

# Starts the task's command again, which Slurm would not, unless it fails five
# times in a row within ten minutes of a start.
keep_running() {
  local status=0 crashes=0 began
  until [[ $stopping ]]; do
    began=$SECONDS status=0
    choose_command "$@"
    "${command[@]}" &
    child=$!
    if [[ $stopping ]]; then pass_on_stop; fi
    await "$child" || status=$?
    child=
    # The learner turns away a trainer that shares its GPU with another.
    if [[ ${command[${#spar[@]}]} == trainer ]] && ((status == 2)); then
      say "going on as an actor"
      trainers=0
      continue
    fi
    if ((SECONDS - began > 600)); then crashes=0; fi
    if [[ $stopping ]] || ! deserves_restart "$status" || ((++crashes == 5)); then break; fi
    say "ended with status $status; starting again"
    sleep "$crashes" || true
  done
  return "$status"
}

run_task() {
  local command status=0 stopping='' child='' metrics_port=''
  trap pass_on_stop TERM
  keep_running "$@" || status=$?
  # Workers would wait for ever for a learner that has ended.
  if is_learner && [[ ! $stopping ]]; then
    trap '' TERM
    if ((status == 0)); then echo "$job" >"$dir.done"; fi
    scancel --signal=TERM "$job.$SLURM_STEP_ID"
  fi
  exit "$status"
}

# --- On the first node, once for each start of the job ---

read_arguments() {
  mode=${1:-} config=
  if [[ $mode == train && $# -ge 3 && $2 != -* && $3 != -* ]]; then
    config=$2 dir=$3 options=("${@:4}")
  elif [[ $mode == join && $# -ge 2 && $2 != -* ]]; then
    dir=$2 options=("${@:3}")
  else
    refuse "expected 'train CONFIG DIR [OPTIONS]' or 'join DIR [OPTIONS]'"
  fi
  [[ ${SLURM_JOB_ID:-} ]] || refuse "submit this script with sbatch"
  job=$SLURM_JOB_ID
  if [[ ${SLURM_ARRAY_JOB_ID:-} ]]; then
    # One element's SLURM_JOB_ID is the array's, which Slurm's commands take to mean all.
    job=${SLURM_ARRAY_JOB_ID}_$SLURM_ARRAY_TASK_ID
    dir=${dir//%a/$SLURM_ARRAY_TASK_ID}
  fi
  dir=$(realpath -m "$dir")
  credentials=$(realpath -m "${SPAR_CREDENTIALS:-$dir.credentials}")
  local name
  for name in SPAR_TRAINERS SPAR_EVALUATORS SPAR_METRICS_PORT SPAR_CHECK_SECONDS; do
    [[ ${!name:-0} =~ ^(0|[1-9][0-9]{0,4})$ ]] || refuse "$name is '${!name}', which is not a number"
  done
  pause=$((${SPAR_CHECK_SECONDS:-60} > 0 ? ${SPAR_CHECK_SECONDS:-60} : 1))
  srun_options=(--kill-on-bad-exit=0 --wait=0 --export=ALL)
  # Some versions of srun do not take this from the job.
  if [[ ${SLURM_CPUS_PER_TASK:-} ]]; then srun_options+=(--cpus-per-task "$SLURM_CPUS_PER_TASK"); fi
}

# Workers are told only the name of a plug-in, and look for it on SPAR_GAME_PATH.
# Sets `games` to what there is of that, by full paths.
find_games() {
  local entries entry
  games=()
  IFS=: read -ra entries <<<"${SPAR_GAME_PATH:-}"
  if [[ $config == *.so ]]; then
    [[ -f $config ]] || refuse "cannot find the game $config"
    config=$(realpath --no-symlinks "$config")
    entries=("$config" "${entries[@]}")
  fi
  for entry in "${entries[@]}"; do
    if [[ -e $entry ]]; then games+=("$(realpath --no-symlinks "$entry")"); fi
  done
  SPAR_GAME_PATH=$(IFS=: && echo "${games[*]}")
  export SPAR_GAME_PATH
}

count_tasks() {
  local room
  # Without --ntasks, whether Slurm gives the count depends on its version.
  tasks=${SLURM_NTASKS:-$(srun "${srun_options[@]}" echo | wc -l)}
  trainers=${SPAR_TRAINERS:-0} evaluators=${SPAR_EVALUATORS:-0} room=$tasks
  if [[ $mode == train ]]; then room=$((tasks < 2 ? 0 : tasks - 2)); fi
  # A job of three tasks or more has an evaluator, unless it is told otherwise.
  if [[ $mode == train && ! ${SPAR_EVALUATORS:-} ]] && ((room > 0)); then room=$((room - 1)); fi
  ((trainers + evaluators <= room)) ||
    refuse "SPAR_TRAINERS and SPAR_EVALUATORS come to $((trainers + evaluators)), but $tasks tasks have room for $room"
}

# Spar knows what the config asks of each role.
plan_roles() {
  local plan words previous='' word
  local threads=${SLURM_CPUS_PER_TASK:-$((SLURM_CPUS_ON_NODE * SLURM_JOB_NUM_NODES / tasks))}
  words=(--dir "$dir" --processes "$tasks" --threads $((threads > 0 ? threads : 1)))
  if [[ ${SLURM_JOB_GPUS:-} ]]; then words+=(--gpu); fi
  if [[ ${SPAR_EVALUATORS:-} ]]; then words+=(--evaluators "$evaluators"); fi
  for word in "${options[@]}"; do
    if [[ $previous == --set || $word == --set || $word == --set=* ]]; then words+=("$word"); fi
    previous=$word
  done
  plan=$("${spar[@]}" plan "$config" "${words[@]}")
  trainers=${SPAR_TRAINERS:-$(awk '$1 == "trainers" { print $2 }' <<<"$plan")}
  evaluators=$(awk '$1 == "evaluators" { print $2 }' <<<"$plan")
  if ((trainers + evaluators > tasks - 2 && tasks > 2)); then evaluators=$((tasks - 2 - trainers)); fi
}

# How long a stopped actor tries to hand in its games. It ends before Slurm kills
# it, and soon enough to requeue after the time limit's warning. Only a learner in
# another job can come back meanwhile, and is worth a longer wait.
choose_grace() {
  local kill_wait longest=25
  if [[ $mode == join ]]; then longest=60; fi
  kill_wait=$(scontrol show config | awk '$1 == "KillWait" { print $3 }') || true
  grace=$((${kill_wait:-30} - 5))
  grace=$((grace > longest ? longest : grace < 1 ? 1 : grace))
}

find_spar() {
  local program
  if [[ ${SPAR_IMAGE:-} ]]; then
    [[ -e $SPAR_IMAGE ]] || refuse "SPAR_IMAGE is $SPAR_IMAGE, which does not exist"
  elif program=$(type -P "${SPAR:-build/release/bin/spar}" || type -P "${SPAR:-spar}"); then
    spar=("$(realpath "$program")")
  else
    refuse "cannot find ${SPAR:-spar}; build it with './run --version', or set SPAR or SPAR_IMAGE"
  fi
}

# unpack_image FILE FOLDER: several jobs may do this at once.
unpack_image() (
  draft=$2.$job
  trap 'rm -rf "$draft"' EXIT
  say "unpacking $1 in $2"
  rm -rf "$draft" && mkdir "$draft"
  apptainer --quiet build --fix-perms --sandbox "$draft/root" "$1"
  mv --no-target-directory "$draft/root" "$2" 2>/dev/null || [[ -d $2 ]]
)

# Apptainer serves an image file through squashfuse, and an overlay on a shared
# file system through fuse-overlayfs. Slurm's SIGTERM may end those too, and take
# Spar's code away before it has saved. A folder with an underlay needs neither.
enter_image() {
  local file folder game
  file=$(realpath "$SPAR_IMAGE") folder=$file
  if [[ ! -d $file ]]; then
    folder=${dir%/*}/${file##*/}.$(stat --format %s-%Y "$file").unpacked
    if [[ ! -d $folder ]]; then unpack_image "$file" "$folder"; fi
  fi
  mkdir -p "$dir"
  if [[ ! -e $credentials ]]; then (umask 077 && mkdir -p "$credentials" && echo '*' >"$credentials/.gitignore"); fi
  # Unlike `run`, this does not pass the arguments through a shell.
  spar=(apptainer exec --bind "$dir" --bind "$credentials")
  for game in "${games[@]}"; do spar+=(--bind "$game:$game:ro"); done
  if [[ ${SLURM_JOB_GPUS:-} ]]; then spar+=(--nv); fi
  # A site may forbid underlays, or folders.
  if "${spar[@]}" --underlay "$folder" /usr/local/bin/spar --version &>/dev/null; then
    spar+=(--underlay "$folder")
  elif "${spar[@]}" "$folder" /usr/local/bin/spar --version >/dev/null; then
    spar+=("$folder")
  else
    say "Apptainer does not run $folder, so the tasks use $file"
    spar+=("$file")
  fi
  spar+=(/usr/local/bin/spar)
}

# Prints the state of the job named in DIR.job, or nothing if it has left the queue.
# A controller that does not answer is no sign of either.
own_job_state() {
  local reply
  [[ -s $dir.job ]] || return 0
  until reply=$(squeue --noheader --format=%T --jobs "$(<"$dir.job")" 2>&1); do
    if [[ $reply == *"Invalid job id"* ]]; then return 0; fi
    say "$reply"
    sleep 10
  done
  echo "$reply"
}

has_own_job() { [[ $(own_job_state) ]]; }

is_run_taken() { [[ -s $dir.job && $(<"$dir.job") != "$job" && $(own_job_state) =~ RUNNING|SUSPENDED ]]; }

# Makes this the run's own job, unless another is running it. Jobs that start
# together take turns; one that keeps its turn for half a minute has died.
claim_run() {
  local tries=0 status=1
  { mkdir -p "${dir%/*}/" && echo "$job" >"$dir.job.$job"; } || refuse "cannot write in ${dir%/*}/"
  until mkdir "$dir.claim" 2>/dev/null || ((++tries > 30)); do sleep 1; done
  if is_run_taken; then rm "$dir.job.$job"; else mv "$dir.job.$job" "$dir.job" && status=0; fi
  rmdir "$dir.claim" 2>/dev/null || true
  return "$status"
}

# An array's elements have one command line, so they all ask for the same run.
join_sibling() {
  local owner
  owner=$(<"$dir.job")
  [[ $owner == "${SLURM_ARRAY_JOB_ID:-}"_* ]] ||
    refuse "job $owner is running $dir, says $dir.job; add workers with 'join', or cancel that job first"
  say "job $owner is running $dir, so this one adds workers to it; %a in the folder's name gives each its own run"
  mode=join options=()
}

# The run's own job may be about to start: it gets one check's time to appear, or
# ten if the user has jobs that wait.
await_run() {
  local waited=0 patience=$pause
  if [[ $(squeue --noheader --user "$UID" --states PENDING,CONFIGURING) ]]; then patience=$((10 * pause)); fi
  until [[ -s $credentials/token && (-s $dir.job || -e $dir/address) ]]; do
    if [[ -e $dir/address && ! -s $credentials/token ]]; then
      refuse "cannot find $credentials/token; set SPAR_CREDENTIALS to the folder that the learner has"
    fi
    if ((waited == 0)); then say "waiting for a job to start the run in $dir"; fi
    if ((waited >= patience && waited % pause == 0)) && ! has_own_job; then
      refuse "nothing is running $dir; check its name, or wait for its job with sbatch --dependency after:JOB"
    fi
    sleep 1
    waited=$((waited + 1))
  done
}

# It may have been started without this script.
learner_answers() { "${spar[@]}" status "@$dir/address" --credentials "$credentials" &>/dev/null; }

# Stops this job's workers when the run's own job has left the queue for good.
# That may still be to come as this one first starts, and gets ten checks to appear.
follow_own_job() {
  local seen=${SLURM_RESTART_COUNT:-} misses=0
  if has_own_job; then seen=yes; fi
  while sleep "$pause"; do
    if has_own_job; then
      seen=yes
    elif learner_answers; then
      seen='' misses=0
    elif { [[ $seen ]] || ((++misses >= 10)); } && scancel --signal=TERM "$job"; then
      say "the run's own job has ended"
      return
    fi
  done
}

# Other nodes cannot read this script, so they get the text of its functions.
task_script() {
  echo "set -euo pipefail"
  declare -p spar job mode config dir credentials tasks trainers evaluators grace
  declare -f say await is_learner choose_gpu count_threads is_port_taken choose_metrics_port \
    add_default worker_role choose_command pass_on_stop deserves_restart keep_running run_task
  echo 'run_task "$@"'
}

# A partition with a GraceTime stops the tasks first, and takes a job that then
# ends to be done.
is_preempted() { [[ $(squeue --noheader --Format=PreemptTime --jobs "$job") =~ [0-9] ]]; }

# Whether the learner has reached its limit in this job, or in another element of
# its array. One more start would begin --minutes anew.
is_done() { [[ -s $dir.done && $(<"$dir.done") =~ ^${job%_*}(_|$) ]]; }

run_tasks() {
  local status=0 out_of_time='' stopped=''
  # Slurm may warn a minute early, so the shortest jobs would requeue without ever working.
  if [[ $(squeue --noheader --format=%l --jobs "$job") == [0-3]:00 ]]; then
    trap 'say "this job is too short to requeue, and ends at its time limit"' USR1
  else
    trap 'out_of_time=yes; say "the time limit is near"; scancel --signal=TERM "$job" || true' USR1
  fi
  # Slurm kills what is left of a job as soon as this script ends.
  trap 'stopped=yes; say "stopped by Slurm"' TERM
  srun "${srun_options[@]}" --ntasks "$tasks" --label bash -c "$(task_script)" spar.sbatch "${options[@]}" &
  await $! || status=$?
  if [[ ! $stopped ]] && ! is_done && { [[ $out_of_time ]] || is_preempted; }; then
    say "going back to the queue"
    scontrol requeue "$job"
  fi
  return "$status"
}

trap : USR1
read_arguments "$@"
count_tasks
find_games
find_spar
if [[ $mode == train && ${SLURM_ARRAY_JOB_ID:-} ]] && is_done; then
  say "job $(<"$dir.done") has finished $dir"
  exit
fi
if [[ $mode == train ]] && ! claim_run; then join_sibling; fi
if [[ $mode == join ]]; then await_run; fi
if [[ ${SPAR_IMAGE:-} ]]; then enter_image; fi
if [[ $mode == train ]]; then plan_roles; fi
# Only the folder's name reaches the tasks, which read the secrets from it.
if [[ $mode == train ]]; then "${spar[@]}" credentials "$credentials" >/dev/null; fi
choose_grace
say "job $job, start $((${SLURM_RESTART_COUNT:-0} + 1)), on $SLURM_JOB_NODELIST, for $dir"
if [[ $mode == join ]]; then
  follow_own_job &
  follower=$!
  trap 'kill "$follower" 2>/dev/null || true' EXIT
fi
run_tasks
