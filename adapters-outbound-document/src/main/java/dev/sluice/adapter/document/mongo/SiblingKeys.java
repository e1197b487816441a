package dev.sluice.adapter.document.mongo;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.sluice.domain.mask.KeyLook;
import dev.sluice.domain.mask.KeyValueShape;
import dev.sluice.domain.name.Column;
import dev.sluice.domain.name.Glob;
import dev.sluice.domain.name.TableName;
import java.util.ArrayList;
import java.util.List;
import org.bson.BsonString;
import org.bson.BsonValue;

/** Lists the keys that stand beside values. A sample says which fields have that shape, and the server gives all their keys. */
final class SiblingKeys {
    private SiblingKeys() {}

    static List<String> of(KeyLook look, TableName collection, List<Column> fields, MongoExchange exchange) {
        Glob wanted = new Glob(look.column());
        List<String> paths = fields.stream()
                .flatMap(
                        value -> KeyValueShape.keyPathOf(fields, value)
                                .filter(key -> wanted.matches(key) || wanted.matches(value.name()))
                                .stream())
                .distinct()
                .toList();
        List<String> rows = new ArrayList<>();
        for (String path : paths) {
            for (BsonValue key : exchange.collection(collection)
                    .distinct(exchange.session, path, BsonValue.class)
                    .maxTime(exchange.millisLeft(), MILLISECONDS)
                    .into(new ArrayList<>())) {
                if (key instanceof BsonString name && rows.size() < look.kind().mostRows()) {
                    rows.add(KeyLook.sibling(path, name.getValue()));
                }
            }
        }
        return rows;
    }
}
