package dev.sluice.adapter.common.ssh;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.sluice.domain.connection.SshHost;
import dev.sluice.domain.failure.Code;
import dev.sluice.domain.failure.Refusal;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * One run of the system's {@code ssh}, which forwards a Unix socket in a private folder to the database.
 *
 * <p>It logs in with every forward cleared, because a {@code LocalForward} in the person's config would open a port to
 * everyone, or clash with their own session. The one forward is then added through its control socket.
 */
public final class SshProcess implements AutoCloseable {
    /** Becomes ssh, beside a watcher that ends it once Sluice's end of the pipe closes, as it does however Sluice dies. */
    private static final String WATCHED = """
            exec 3<&0 </dev/null
            (trap '' HUP TERM; read -r _ <&3; kill $$; rm -rf "$0") 2>/dev/null &
            exec ssh "$@" 3<&-
            """;

    /**
     * These head a config file, since ssh passes a file on to its jump hosts and not its options. The first value of a
     * setting wins, so the person's own files follow.
     */
    private static final String SETTINGS = """
            BatchMode yes
            StrictHostKeyChecking yes
            NoHostAuthenticationForLocalhost no
            ClearAllForwardings yes
            PermitLocalCommand no
            ForkAfterAuthentication no
            ControlMaster no
            ControlPersist no
            ServerAliveInterval 2
            ServerAliveCountMax 3
            LogLevel INFO
            """;

    /** How long after the last reply those settings give up a link that has vanished, and a little more. */
    public static final int GIVE_UP_MILLIS = 8_500;

    private static final int POLL_MILLIS = 5;
    private static final int LOG_TAIL_BYTES = 8192;

    private final Path folder;
    private final Process process;

    /** A file and not a pipe, so that what ssh said before it hung up is there to be read at once. */
    private final RandomAccessFile log;

    private SshProcess(SshHost ssh, int timeoutMs) throws IOException {
        // Only its owner can enter a temporary folder. The names are short, as a socket's path must be.
        folder = Files.createTempDirectory("sluice-");
        Path config = writeConfig(ssh, timeoutMs);
        log = new RandomAccessFile(Files.createFile(folder.resolve("log")).toFile(), "r");
        List<String> command = new ArrayList<>(List.of("/bin/sh", "-c", WATCHED, folder.toString()));
        command.addAll(
                List.of("-F", config.toString(), "-N", "-M", "-S", control().toString()));
        Optional.ofNullable(ssh.user()).ifPresent(user -> command.addAll(List.of("-l", user)));
        Optional.ofNullable(ssh.host().port()).ifPresent(port -> command.addAll(List.of("-p", port.toString())));
        command.addAll(List.of("--", ssh.host().name()));
        process = spawn(command);
    }

    /**
     * Logs in, and forwards {@link #socket} to the target.
     *
     * @param target as {@code ssh -L} takes it: {@code [host]:port}, or the path of a socket
     * @throws Refusal {@code unavailable}, saying which hop failed and how
     */
    public static SshProcess start(SshHost ssh, String target, int timeoutMs) {
        long end = System.nanoTime() + MILLISECONDS.toNanos(timeoutMs);
        try {
            SshProcess started = new SshProcess(ssh, timeoutMs);
            try {
                started.awaitLogin(end);
                started.forward(target, end);
                return started;
            } catch (IOException | InterruptedException | Refusal failure) {
                started.close();
                throw failure;
            }
        } catch (IOException | InterruptedException e) {
            throw Code.UNAVAILABLE.refusal(
                    "Cannot open the SSH tunnel. It needs /bin/sh, and room in the folder for" + " temporary files.");
        }
    }

    /** The person's own file of settings. The standard one is in the account's home, whatever {@code HOME} says. */
    public static Path configOf(SshHost ssh) {
        String named = ssh.config();
        return named == null ? Path.of(System.getProperty("user.home"), ".ssh", "config") : Path.of(named);
    }

    public Path socket() {
        return folder.resolve("s");
    }

    public boolean isAlive() {
        return process.isAlive();
    }

    /** A dying ssh drops its links a moment before its end can be seen. */
    public boolean endsWithin(long millis) {
        return process.onExit()
                .completeOnTimeout(process, millis, MILLISECONDS)
                .thenApply(ended -> !ended.isAlive())
                .join();
    }

    /** A place in the log, for {@link #refusedSince}. */
    public synchronized long mark() {
        try {
            return log.length();
        } catch (IOException closed) {
            return 0;
        }
    }

    /** Why the SSH host gave no link to the database, if it has refused one since then. */
    public Optional<Refusal> refusedSince(long mark) {
        return SshFailures.ofForward(saidSince(mark));
    }

    @Override
    public synchronized void close() {
        try (log) {
            process.getOutputStream().close();
        } catch (IOException _) {
            // The pipe is closed either way.
        }
    }

    private Path writeConfig(SshHost ssh, int timeoutMs) throws IOException {
        // Sluice gives up first. This ends a jump that is still waiting then.
        String text = SETTINGS + "ConnectTimeout " + (timeoutMs / 1000 + 2) + "\n";
        Path own = configOf(ssh);
        // Through a link, no character in the file's name can mean something to ssh.
        text += "Include " + Files.createSymbolicLink(folder.resolve("ssh_config"), own.toAbsolutePath()) + "\n";
        text += ssh.config() == null ? "Include /etc/ssh/ssh_config\n" : "";
        return Files.writeString(folder.resolve("config"), text);
    }

    private Process spawn(List<String> command) throws IOException {
        ProcessBuilder builder = new ProcessBuilder(command)
                .redirectOutput(Redirect.DISCARD)
                .redirectError(Redirect.appendTo(folder.resolve("log").toFile()));
        // An ssh that a ProxyCommand runs reads its own config, and would ask at the client's terminal.
        builder.environment().put("SSH_ASKPASS_REQUIRE", "force");
        builder.environment().put("SSH_ASKPASS", "false");
        return builder.start();
    }

    /** The control socket appears once every hop has logged in. */
    private void awaitLogin(long endNanos) throws InterruptedException {
        while (!Files.exists(control())) {
            if (process.waitFor(POLL_MILLIS, MILLISECONDS)) {
                throw SshFailures.ofLogin(process.exitValue(), saidSince(0), System.getenv("SSH_AUTH_SOCK") != null);
            }
            if (System.nanoTime() - endNanos > 0) {
                throw SshFailures.tooSlow();
            }
        }
    }

    private void forward(String target, long endNanos) throws IOException, InterruptedException {
        Process request = spawn(List.of(
                "ssh",
                "-F",
                "none",
                "-S",
                control().toString(),
                "-O",
                "forward",
                "-L",
                socket() + ":" + target,
                "unused"));
        if (!request.waitFor(endNanos - System.nanoTime(), NANOSECONDS)) {
            request.destroy();
            throw SshFailures.tooSlow();
        }
        if (request.exitValue() != 0) {
            throw SshFailures.badTarget();
        }
    }

    private Path control() {
        return folder.resolve("c");
    }

    private synchronized String saidSince(long mark) {
        try {
            long length = log.length();
            byte[] tail = new byte[Math.clamp(length - mark, 0, LOG_TAIL_BYTES)];
            log.seek(length - tail.length);
            log.readFully(tail);
            return new String(tail, UTF_8);
        } catch (IOException closed) {
            return "";
        }
    }
}
