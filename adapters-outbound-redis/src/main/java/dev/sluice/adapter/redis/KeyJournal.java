package dev.sluice.adapter.redis;

import dev.sluice.application.port.out.Effect;
import dev.sluice.domain.failure.Code;
import dev.sluice.domain.name.TableName;
import dev.sluice.domain.redis.Bytes;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the journal keeps of one Redis write.
 *
 * @param effects what it did, under the names that its preview used
 * @param issuedId whether it was an XADD, whose id must not be given out again
 */
record KeyJournal(List<Effect> effects, boolean issuedId, List<KeyChange> changes) {
    private static final int FORMAT = 1;

    /** @param after null in what is kept before the write is sent */
    record KeyChange(KeyImage before, KeyImage.@Nullable Print after) {}

    List<Bytes> keys() {
        return changes.stream().map(change -> change.before().key()).toList();
    }

    byte[] encode() {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (DataOutputStream out = new DataOutputStream(bytes)) {
            out.writeInt(FORMAT);

            out.writeBoolean(issuedId);
            out.writeInt(effects.size());
            for (Effect effect : effects) {
                write(out, Bytes.of(effect.table().name()));
                out.writeUTF(effect.change().name());
                out.writeLong(effect.count().number());
                out.writeUTF(effect.count().certainty().name());
                out.writeUTF(effect.unit());
            }
            out.writeInt(changes.size());
            for (KeyChange change : changes) {
                write(out, change.before().key());
                write(out, change.before().dump());
                out.writeLong(change.before().expires());
                KeyImage.Print after = change.after();
                out.writeBoolean(after != null);
                if (after != null) {
                    write(out, after.dump());
                    write(out, after.contents() == null ? Bytes.of("") : after.contents());
                    out.writeLong(after.expires());
                }
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return bytes.toByteArray();
    }

    static KeyJournal decode(byte[] images) {
        try (DataInputStream in = new DataInputStream(new ByteArrayInputStream(images))) {
            if (in.readInt() != FORMAT) {
                throw Code.BAD_ARGUMENT.refusal("A newer Sluice made that write, so undo it with that one.");
            }

            boolean issuedId = in.readBoolean();
            List<Effect> effects = new ArrayList<>();
            for (int left = in.readInt(); left > 0; left--) {
                effects.add(new Effect(
                        1,
                        TableName.of(read(in).text()),
                        Effect.Change.valueOf(in.readUTF()),
                        new Effect.Count(in.readLong(), Effect.Certainty.valueOf(in.readUTF())),
                        in.readUTF(),
                        false));
            }
            List<KeyChange> changes = new ArrayList<>();
            for (int left = in.readInt(); left > 0; left--) {
                KeyImage before = new KeyImage(read(in), read(in), in.readLong());
                changes.add(new KeyChange(before, in.readBoolean() ? print(in) : null));
            }
            return new KeyJournal(effects, issuedId, changes);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static KeyImage.Print print(DataInputStream in) throws IOException {
        Bytes dump = read(in);
        Bytes contents = read(in);
        return new KeyImage.Print(dump, contents.length() == 0 ? null : contents, in.readLong());
    }

    private static void write(DataOutputStream out, Bytes bytes) throws IOException {
        out.writeInt(bytes.length());
        out.write(bytes.array());
    }

    private static Bytes read(DataInputStream in) throws IOException {
        return new Bytes(in.readNBytes(in.readInt()));
    }
}
