# shellcheck shell=bash
# A Slurm cluster in the working folder, for a test that has sourced sandbox.sh.

# Two nodes, each claiming eight cores and two GPUs.
start_slurm() {
  need munged mungekey slurmctld slurmd sbatch
  ((SPAR_REAL_UID == 0)) || skip "slurmd needs root"
  local home=$PWD/slurm node
  mkdir -p "$home"/{state,a,b}
  ln -s /dev/null "$home/gpu0"
  ln -s /dev/zero "$home/gpu1"
  mungekey --create --keyfile "$home/munge.key"
  munged --foreground --force --key-file "$home/munge.key" --socket "$home/munge" \
    --pid-file "$home/munge.pid" --seed-file "$home/munge.seed" 2>munged.log &
  export SLURM_CONF=$home/slurm.conf
  echo "Name=gpu File=$home/gpu[0-1]" >"$home/gres.conf"
  cat >"$SLURM_CONF" <<EOF
ClusterName=test
SlurmctldHost=localhost(127.0.0.1)
SlurmUser=root
AuthInfo=socket=$home/munge,cred_expire=5
StateSaveLocation=$home/state
SlurmdSpoolDir=$home/%n
SlurmctldPidFile=$home/controller.pid
SlurmdPidFile=$home/%n.pid
SlurmdParameters=config_overrides
SchedulerParameters=batch_sched_delay=0,sched_interval=1
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
MailProg=/bin/true
MessageTimeout=60
KillWait=60
GresTypes=gpu
NodeName=DEFAULT CPUs=8 Gres=gpu:2
NodeName=a NodeHostname=localhost NodeAddr=127.0.0.1 Port=7801
NodeName=b NodeHostname=localhost NodeAddr=127.0.0.1 Port=7802
PreemptType=preempt/partition_prio
PreemptMode=REQUEUE
PartitionName=all Nodes=a,b Default=YES GraceTime=300
PartitionName=urgent Nodes=a,b PriorityTier=2
EOF
  eventually test -S "$home/munge"
  slurmctld -D >slurmctld.log 2>&1 &
  for node in a b; do slurmd -D -N "$node" >"slurmd-$node.log" 2>&1 & done
  eventually nodes_are_idle
}

nodes_are_idle() { [[ $(sinfo --noheader --format '%D %t') == "2 idle" ]]; }

# submit NAME ARGUMENT...: prints the ID of a job that writes NAME.log.
submit() { sbatch --parsable --output "$1.log" "${@:2}"; }

job_field() { squeue --noheader --states all --jobs "$1" --Format "$2" | xargs; }

job_is() { [[ $(job_field "$1" State) == "$2" ]]; }

# A cluster's users are not root, for whom the kernel would mount an image.
use_apptainer_as_a_user() {
  mkdir bin
  cat >bin/apptainer <<EOF
#!/bin/sh
exec unshare --map-user nobody --map-group nogroup "$(type -P apptainer)" "\$@"
EOF
  chmod +x bin/apptainer
  export PATH=$PWD/bin:$PATH
}
