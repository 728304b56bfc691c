"""Launches real CPU ranks through `accelerate launch`."""

import os
import subprocess
import sys
from functools import cache

# The launcher's rendezvous port listens on every interface, so it runs where there is only loopback.
LOOPBACK_ONLY = ["sh", "-c", 'ip link set lo up && exec "$@"', "sh"]


@cache
def private_network():
    for unshare in (["unshare", "-n"], ["unshare", "-rn"]):
        try:
            subprocess.run([*unshare, *LOOPBACK_ONLY, "true"], check=True, capture_output=True)
        except (OSError, subprocess.CalledProcessError):
            continue
        return [*unshare, *LOOPBACK_ONLY]
    return []


def ranks_command(arguments, ranks=2):
    """The command line that runs `[script, *flags]` or `["-m", module, *flags]` on that many ranks."""
    # `--cpu --num_processes 2` starts one process; `--multi_gpu` with no GPU starts two, on gloo.
    launcher = (
        f"--multi_gpu --num_processes {ranks} --num_machines 1 --main_process_ip 127.0.0.1 --main_process_port 0"
        " --mixed_precision no --dynamo_backend no"
    )
    return [
        *private_network(),
        *["env", "GLOO_SOCKET_IFNAME=lo", "OMP_NUM_THREADS=1", "CUDA_VISIBLE_DEVICES="],
        *[sys.executable, "-m", "accelerate.commands.launch", *launcher.split(), *map(str, arguments)],
    ]


def launch_ranks(arguments, ranks=2, *, env=None, cwd=None, timeout=600, check=True):
    """Run `ranks_command` to its end, with `env` added to the environment, and return the finished process."""
    command, environment, pipe = ranks_command(arguments, ranks), os.environ | (env or {}), subprocess.PIPE
    with subprocess.Popen(command, env=environment, cwd=cwd, stdout=pipe, stderr=pipe, text=True) as launcher:
        try:
            output, errors = launcher.communicate(timeout=timeout)
        finally:
            launcher.terminate()  # Unlike a kill, this lets the launcher end its ranks.
    assert not check or launcher.returncode == 0, errors[-6000:]
    return subprocess.CompletedProcess(command, launcher.returncode, output, errors)
