package dev.sluice.bootstrap.config;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.adapter.state.PrivateFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.UUID;

/**
 * A person's word that running servers may take over one text of the config, and no other. It is kept in a file, one for
 * each config. A server acts on each acceptance once, so putting an older text back does not revive it.
 *
 * @param id new each time, and the salt of the digests
 * @param lines what the person was shown, so that the next one can be shown what has changed
 */
public record Acceptance(String id, String digest, List<String> lines) {
    private static final Acceptance NONE = new Acceptance("", "", List.of());

    /** The latest for this config. If there is none, it has no lines and covers nothing. */
    public static Acceptance last(ConfigSource source) {
        try {
            List<String> all = Files.readAllLines(file(source));
            return all.size() < 2 ? NONE : new Acceptance(all.get(0), all.get(1), all.subList(2, all.size()));
        } catch (IOException none) {
            return NONE;
        }
    }

    /** Accepts the files as they were read, and has running servers look. */
    public static void give(ConfigFiles files) throws IOException {
        String id = UUID.randomUUID().toString();
        List<String> all = new ArrayList<>(List.of(id, digest(id, files)));
        ConfigChanges.linesOf(files, id).forEach(line -> all.add(line.stored()));
        PrivateFiles.replace(file(files.source()), String.join("\n", all) + "\n");
        // Servers watch only the config. This changes its status time, and leaves alone the time that editors watch.
        Path config = files.source().config();
        Files.setLastModifiedTime(config, Files.getLastModifiedTime(config));
    }

    public boolean covers(ConfigFiles files) {
        return digest.equals(digest(id, files));
    }

    private static String digest(String id, ConfigFiles files) {
        return digest(id, files.source().config().normalize() + "\0" + String.join("\0", files.texts()));
    }

    static String digest(String id, String text) {
        try {
            return HexFormat.of().formatHex(MessageDigest.getInstance("SHA-256").digest((id + text).getBytes(UTF_8)));
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException(e);
        }
    }

    /** Not under {@code [state]}'s folder, which the text to be accepted could choose. */
    private static Path file(ConfigSource source) {
        return source.storeFolder()
                .resolve("accepted")
                .resolve(HexFormat.of()
                        .toHexDigits(source.config().normalize().toString().hashCode()));
    }
}
