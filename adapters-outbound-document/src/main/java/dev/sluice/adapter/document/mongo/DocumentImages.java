package dev.sluice.adapter.document.mongo;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.mongodb.client.MongoCursor;
import dev.sluice.application.port.out.Effect;
import dev.sluice.domain.failure.Code;
import dev.sluice.domain.name.TableName;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Collection;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import org.bson.BsonArray;
import org.bson.BsonBinary;
import org.bson.BsonBoolean;
import org.bson.BsonDocument;
import org.bson.BsonInt32;
import org.bson.BsonString;
import org.bson.BsonValue;
import org.bson.RawBsonDocument;
import org.bson.codecs.BsonDocumentCodec;
import org.jspecify.annotations.Nullable;

/**
 * What the journal keeps of one write. Documents are kept and compared as the server's own bytes, so that types and the
 * order of fields count.
 *
 * @param complete false in what is kept before a write outside a transaction, whose result is not known yet
 * @param changes in the order in which they were made, where that is known
 */
record DocumentImages(TableName collection, boolean complete, List<DocumentImage> changes) {
    /** For the documents as they were, and again for those that are left. Both then fit one command. */
    static final int MOST_BYTES = 6 << 20;

    private static final int FORMAT = 1;

    /**
     * One document.
     *
     * @param before null if there was none
     * @param after the digest of what the write left; empty if it left none
     */
    record DocumentImage(BsonValue id, @Nullable RawBsonDocument before, String after) {
        Effect.Change change() {
            if (before == null) {
                return Effect.Change.INSERT;
            }
            return after.isEmpty() ? Effect.Change.DELETE : Effect.Change.UPDATE;
        }
    }

    /** The documents with these ids, by {@link #keyOf}; empty if they hold more than is kept. */
    static Optional<Map<String, RawBsonDocument>> read(
            MongoExchange exchange, TableName collection, Collection<BsonValue> ids) {
        Map<String, RawBsonDocument> found = new LinkedHashMap<>();
        if (ids.isEmpty()) {
            return Optional.of(found);
        }
        BsonDocument filter = new BsonDocument("_id", new BsonDocument("$in", new BsonArray(List.copyOf(ids))));
        long bytes = 0;
        try (MongoCursor<RawBsonDocument> cursor = exchange.collection(collection)
                .find(exchange.session, filter, RawBsonDocument.class)
                .batchSize(ids.size() + 1)
                .maxTime(exchange.millisLeft(), MILLISECONDS)
                .cursor()) {
            while (cursor.hasNext()) {
                RawBsonDocument document = cursor.next();
                bytes += sizeOf(document);
                if (bytes > MOST_BYTES) {
                    return Optional.empty();
                }
                found.put(keyOf(TouchedDocuments.idOf(document)), document);
            }
        }
        return Optional.of(found);
    }

    static String keyOf(BsonValue id) {
        return digest(raw(new BsonDocument("_id", id)));
    }

    /** Empty for no document. */
    static String digest(@Nullable RawBsonDocument document) {
        try {
            return document == null
                    ? ""
                    : HexFormat.of()
                            .formatHex(MessageDigest.getInstance("SHA-256").digest(bytesOf(document)));
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("Every JDK has SHA-256", e);
        }
    }

    static RawBsonDocument raw(BsonDocument document) {
        return new RawBsonDocument(document, new BsonDocumentCodec());
    }

    static int sizeOf(RawBsonDocument document) {
        return document.getByteBuffer().remaining();
    }

    /** Matches a document only while it is this one. */
    static BsonDocument exactly(RawBsonDocument document) {
        BsonArray sides = new BsonArray(List.of(new BsonString("$$ROOT"), new BsonDocument("$literal", document)));
        return withId(TouchedDocuments.idOf(document)).append("$expr", new BsonDocument("$eq", sides));
    }

    static BsonDocument withId(BsonValue id) {
        return new BsonDocument("_id", new BsonDocument("$eq", id));
    }

    List<BsonValue> ids() {
        return changes.stream().map(DocumentImage::id).toList();
    }

    List<Effect> effects() {
        Map<Effect.Change, Long> counts = new TreeMap<>();
        changes.forEach(image -> counts.merge(image.change(), 1L, Long::sum));
        return counts.entrySet().stream()
                .map(count -> new Effect(
                        1, collection, count.getKey(), Effect.Count.exactly(count.getValue()), "document", false))
                .toList();
    }

    byte[] encode() {
        BsonArray all = new BsonArray();
        for (DocumentImage image : changes) {
            BsonDocument one = new BsonDocument("id", image.id()).append("after", new BsonString(image.after()));
            if (image.before() != null) {
                one.append("before", new BsonBinary(bytesOf(image.before())));
            }
            all.add(one);
        }
        return bytesOf(raw(new BsonDocument("v", new BsonInt32(FORMAT))
                .append("database", new BsonString(Objects.requireNonNull(collection.schema())))
                .append("collection", new BsonString(collection.name()))
                .append("complete", BsonBoolean.valueOf(complete))
                .append("changes", all)));
    }

    static DocumentImages decode(byte[] images) {
        BsonDocument whole = new RawBsonDocument(images).decode(new BsonDocumentCodec());
        if (whole.getInt32("v").getValue() != FORMAT) {
            throw Code.BAD_ARGUMENT.refusal("A newer Sluice made that write, so undo it with that one.");
        }
        return new DocumentImages(
                new TableName(
                        whole.getString("database").getValue(),
                        whole.getString("collection").getValue()),
                whole.getBoolean("complete").getValue(),
                whole.getArray("changes").stream()
                        .map(BsonValue::asDocument)
                        .map(one -> new DocumentImage(
                                Objects.requireNonNull(one.get("id")),
                                one.get("before") instanceof BsonBinary bytes
                                        ? new RawBsonDocument(bytes.getData())
                                        : null,
                                one.getString("after").getValue()))
                        .toList());
    }

    private static byte[] bytesOf(RawBsonDocument document) {
        byte[] bytes = new byte[sizeOf(document)];
        document.getByteBuffer().get(bytes);
        return bytes;
    }
}
