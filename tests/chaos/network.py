"""Hosts in network namespaces, and a switch between them that can misbehave.

Each host has one TUN device, and this process carries the packets. So delay and loss
need no support from the kernel, and a link can fail in one direction only.
"""

import fcntl
import heapq
import ipaddress
import os
import random
import select
import struct
import subprocess
import threading
import time
from dataclasses import dataclass

import sandbox

TUNSETIFF = 0x400454CA
IFF_TUN, IFF_NO_PI = 0x0001, 0x1000
MTU = 9000
SUBNET = ipaddress.IPv4Network("10.77.0.0/24")


@dataclass
class Link:
    """What is wrong with a host's link. Each `until` is a time.monotonic()."""

    deaf_until: float = 0
    mute_until: float = 0
    slow_until: float = 0
    delay: float = 0  # In seconds each way, while it is slow.
    loss: float = 0  # The share of packets, while it is slow.


class Host:
    def __init__(self, number: int) -> None:
        self.address = SUBNET[number]
        self.link = Link()
        # It holds the namespace open, and ends when this process does.
        self._holder = subprocess.Popen(
            ["unshare", "--net", "sh", "-c", "echo; exec cat"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
        )
        assert self._holder.stdout is not None and self._holder.stdout.readline()
        self.prefix = ["nsenter", "--net", "--target", str(self._holder.pid)]

        name = f"host{number}"
        try:
            self.device = os.open("/dev/net/tun", os.O_RDWR)
            request = struct.pack("16sH22x", name.encode(), IFF_TUN | IFF_NO_PI)
            fcntl.ioctl(self.device, TUNSETIFF, request)
        except OSError as error:
            sandbox.skip(f"cannot make a TUN device: {error}")
        sandbox.require(*self.prefix, "true")
        subprocess.run(["ip", "link", "set", name, "netns", str(self._holder.pid)], check=True)
        subprocess.run(
            [*self.prefix, "ip", "-batch", "-"],
            input=f"address add {self.address}/{SUBNET.prefixlen} dev {name}\n"
            f"link set {name} mtu {MTU} up\nlink set lo up\n",
            text=True,
            check=True,
        )


class Switch:
    """Carries packets between the hosts, on a thread of its own."""

    def __init__(self, hosts: list[Host], seed: int) -> None:
        self.carried = self.delayed = self.dropped = 0
        self._senders = {host.device: host for host in hosts}
        self._receivers = {host.address.packed: host for host in hosts}
        self._random = random.Random(seed)
        self._in_flight: list[tuple[float, int, bytes]] = []  # A heap, by arrival.
        threading.Thread(target=self._run, daemon=True).start()

    def _run(self) -> None:
        while True:
            wait = max(self._in_flight[0][0] - time.monotonic(), 0) if self._in_flight else None
            for device in select.select(list(self._senders), [], [], wait)[0]:
                self._take(self._senders[device], os.read(device, MTU))
            while self._in_flight and self._in_flight[0][0] <= time.monotonic():
                _, device, packet = heapq.heappop(self._in_flight)
                os.write(device, packet)
                self.carried += 1

    def _take(self, sender: Host, packet: bytes) -> None:
        receiver = self._receivers.get(packet[16:20])
        if packet[0] >> 4 != 4 or receiver is None:
            return
        now = time.monotonic()
        slow = [link for link in (sender.link, receiver.link) if now < link.slow_until]
        cut = now < max(sender.link.mute_until, receiver.link.deaf_until)
        if cut or any(self._random.random() < link.loss for link in slow):
            self.dropped += 1
            return
        self.delayed += bool(slow)
        # The jitter lets packets overtake each other.
        delay = sum(link.delay * self._random.uniform(0.9, 1.1) for link in slow)
        heapq.heappush(self._in_flight, (now + delay, receiver.device, packet))
