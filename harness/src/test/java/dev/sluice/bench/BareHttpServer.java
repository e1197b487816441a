package dev.sluice.bench;

import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.io.Content;
import org.eclipse.jetty.server.Handler;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.util.Callback;

/** {@link BareServer} behind Jetty, with as many database connections as Sluice has. It checks no token. */
public final class BareHttpServer extends Handler.Abstract {
    private final ExecutorService threads = Executors.newFixedThreadPool(4);
    private final BareServer bare;

    private BareHttpServer(BareServer bare) {
        this.bare = bare;
    }

    /** The arguments are BareServer's three, and then {@code --host HOST --port PORT}. */
    public static void main(String[] arguments) throws Exception {
        Server server = new Server(new InetSocketAddress(arguments[4], Integer.parseInt(arguments[6])));
        server.setHandler(new BareHttpServer(new BareServer(arguments[0], arguments[1], arguments[2])));
        server.start();
    }

    @Override
    public boolean handle(Request request, Response response, Callback callback) throws Exception {
        Map<String, String> message = BareServer.leaves(Content.Source.asString(request));
        message.putIfAbsent("id", "null");
        message.computeIfAbsent("query", _ -> message.get("sql"));
        response.getHeaders().put(HttpHeader.CONTENT_TYPE, "application/json");
        threads.execute(() -> {
            try {
                response.write(true, ByteBuffer.wrap(bare.answer(message).toByteArray()), callback);
            } catch (Exception e) {
                callback.failed(e);
            }
        });
        return true;
    }
}
