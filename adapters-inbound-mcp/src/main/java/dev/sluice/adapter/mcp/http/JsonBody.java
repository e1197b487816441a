package dev.sluice.adapter.mcp.http;

import dev.sluice.adapter.common.json.JacksonJson;
import dev.sluice.domain.value.Value;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import org.eclipse.jetty.http.MimeTypes;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.util.Callback;
import tools.jackson.core.JsonGenerator;

/** JSON as the bytes of a response. */
final class JsonBody {
    private JsonBody() {}

    static ByteBuffer plain(Value message) {
        return between("", message, "");
    }

    static void send(int status, ByteBuffer body, Response response, Callback callback) {
        response.setStatus(status);
        response.getHeaders().put(MimeTypes.Type.APPLICATION_JSON.getContentTypeField());
        response.write(true, body, callback);
    }

    /** One server-sent event. JSON escapes every line break, so no value can end it early. */
    static ByteBuffer event(Value message) {
        return between("event: message\ndata: ", message, "\n\n");
    }

    private static ByteBuffer between(String before, Value value, String after) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (JsonGenerator out = JacksonJson.generator(bytes)) {
            out.writeRaw(before);
            JacksonJson.write(value, out);
            out.writeRaw(after);
        }
        return ByteBuffer.wrap(bytes.toByteArray());
    }
}
