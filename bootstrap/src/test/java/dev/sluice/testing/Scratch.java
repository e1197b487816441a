package dev.sluice.testing;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Deque;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.ThreadLocalRandom;

/** Folders, ports and processes that are given back when the test JVM ends. */
public final class Scratch {
    private static final Deque<AutoCloseable> OPEN = new ConcurrentLinkedDeque<>();
    private static final Set<Integer> PORTS = ConcurrentHashMap.newKeySet();

    static {
        Runtime.getRuntime().addShutdownHook(new Thread(Scratch::closeAll));
    }

    private Scratch() {}

    /** A new folder that other users can enter, since some servers do not run as root. */
    public static Path folder() {
        Path folder = Unchecked.get(() -> Files.setPosixFilePermissions(
                        Files.createTempDirectory("sluice-test-"), PosixFilePermissions.fromString("rwxr-xr-x"))
                .toRealPath());
        closeAtExit(() -> delete(folder));
        return folder;
    }

    /** A free loopback port, below the range from which the kernel gives ports to outgoing connections. */
    public static int port() {
        while (true) {
            // Each of the three test JVMs takes every third port, since a port is free while its server restarts.
            int port =
                    3 * ThreadLocalRandom.current().nextInt(3_400, 10_600) + Integer.getInteger("sluice.fork", 0) % 3;
            if (PORTS.add(port) && isFree(port)) {
                return port;
            }
        }
    }

    static void closeAtExit(AutoCloseable resource) {
        OPEN.push(resource);
    }

    static void delete(Path folder) {
        Command.of("rm", "-rf", folder.toString()).run().orFail();
    }

    private static boolean isFree(int port) {
        try (ServerSocket socket = new ServerSocket(port, 1, InetAddress.getLoopbackAddress())) {
            return socket.isBound();
        } catch (IOException e) {
            return false;
        }
    }

    private static void closeAll() {
        for (AutoCloseable resource : OPEN) {
            try {
                resource.close();
            } catch (Exception | AssertionError e) {
                System.err.println("Could not clean up after the tests: " + e);
            }
        }
    }
}
