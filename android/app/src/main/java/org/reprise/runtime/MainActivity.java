package org.reprise.runtime;

import android.app.NativeActivity;
import android.content.ActivityNotFoundException;
import android.content.Intent;
import android.content.pm.ActivityInfo;
import android.database.Cursor;
import android.media.AudioManager;
import android.net.Uri;
import android.os.Bundle;
import android.os.Process;
import android.provider.OpenableColumns;
import android.view.View;
import android.view.WindowInsets;
import android.view.WindowManager;
import android.widget.Toast;
import java.io.File;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;

/** What the engine cannot do from native code. It calls the public methods from its own thread. */
public final class MainActivity extends NativeActivity {
    private static final int PICK = 1;
    private static final long MAX_BYTES = 1L << 30;
    /** In the order of the engine's Orientation. */
    private static final int[] ORIENTATIONS = {
        ActivityInfo.SCREEN_ORIENTATION_FULL_USER,
        ActivityInfo.SCREEN_ORIENTATION_USER_LANDSCAPE,
        ActivityInfo.SCREEN_ORIENTATION_USER_PORTRAIT,
    };

    private final Queue<String> picked = new ConcurrentLinkedQueue<>();
    private volatile long insets;
    private volatile boolean ending;

    @Override
    protected void onCreate(Bundle state) {
        super.onCreate(state);
        setVolumeControlStream(AudioManager.STREAM_MUSIC);
        getWindow().addFlags(WindowManager.LayoutParams.FLAG_KEEP_SCREEN_ON);
        getWindow().getDecorView().setOnApplyWindowInsetsListener(new View.OnApplyWindowInsetsListener() {
            @Override
            public WindowInsets onApplyWindowInsets(View view, WindowInsets given) {
                // These take in the cut-out wherever the window reaches into it, and each bar while it shows.
                insets = given.getSystemWindowInsetLeft()
                    | (long) given.getSystemWindowInsetTop() << 16
                    | (long) given.getSystemWindowInsetRight() << 32
                    | (long) given.getSystemWindowInsetBottom() << 48;
                return view.onApplyWindowInsets(given);
            }
        });
    }

    @Override
    public void onWindowFocusChanged(boolean hasFocus) {
        super.onWindowFocusChanged(hasFocus);
        if (hasFocus) {
            getWindow().getDecorView().setSystemUiVisibility(View.SYSTEM_UI_FLAG_IMMERSIVE_STICKY
                | View.SYSTEM_UI_FLAG_FULLSCREEN | View.SYSTEM_UI_FLAG_HIDE_NAVIGATION
                | View.SYSTEM_UI_FLAG_LAYOUT_FULLSCREEN | View.SYSTEM_UI_FLAG_LAYOUT_HIDE_NAVIGATION);
        }
    }

    /**
     * The superclass waits for the engine's thread to end, and winit does not tell the engine of it, so the engine
     * polls {@link #isEnding}. The process then goes too, since winit cannot start twice in one.
     */
    @Override
    protected void onDestroy() {
        ending = true;
        super.onDestroy();
        Process.killProcess(Process.myPid());
    }

    public boolean isEnding() {
        return ending;
    }

    /** Left, top, right and bottom, 16 bits each from the low end. */
    public long insets() {
        return insets;
    }

    public void orient(final int way) {
        runOnUiThread(new Runnable() {
            @Override
            public void run() {
                setRequestedOrientation(ORIENTATIONS[way]);
            }
        });
    }

    /** Starts the app again in a new process. */
    public void startAfresh() {
        startActivity(Intent.makeRestartActivityTask(getComponentName()));
        Process.killProcess(Process.myPid());
    }

    public void complain(final String message) {
        runOnUiThread(new Runnable() {
            @Override
            public void run() {
                Toast.makeText(MainActivity.this, message, Toast.LENGTH_LONG).show();
            }
        });
    }

    public void pickFile() {
        runOnUiThread(new Runnable() {
            @Override
            public void run() {
                Intent intent = new Intent(Intent.ACTION_OPEN_DOCUMENT).addCategory(Intent.CATEGORY_OPENABLE);
                try {
                    // Providers disagree on a zip's type, and a replay has none.
                    startActivityForResult(intent.setType("*/*"), PICK);
                } catch (ActivityNotFoundException error) {
                    complain("This device has no file picker.");
                }
            }
        });
    }

    /** The path of a copy of a picked file, once; otherwise null. */
    public String takePicked() {
        return picked.poll();
    }

    @Override
    protected void onActivityResult(int request, int result, Intent data) {
        if (request != PICK || result != RESULT_OK || data == null || data.getData() == null) {
            return;
        }
        final Uri source = data.getData();
        new Thread(new Runnable() {
            @Override
            public void run() {
                try {
                    picked.add(copy(source).getPath());
                } catch (IOException | RuntimeException error) {
                    complain("The file cannot be read: " + error.getMessage());
                }
            }
        }).start();
    }

    private File copy(Uri source) throws IOException {
        boolean isReplay;
        try (Cursor about = getContentResolver().query(source, new String[] {OpenableColumns.DISPLAY_NAME}, null, null, null)) {
            isReplay = about != null && about.moveToFirst() && String.valueOf(about.getString(0)).endsWith(".replay");
        }
        File copy = File.createTempFile("picked", isReplay ? ".replay" : ".zip", getCacheDir());
        try (InputStream in = getContentResolver().openInputStream(source); OutputStream out = new FileOutputStream(copy)) {
            byte[] block = new byte[1 << 16];
            long total = 0;
            for (int count = in.read(block); count >= 0; count = in.read(block)) {
                total += count;
                if (total > MAX_BYTES) {
                    throw new IOException("it is larger than 1 GiB");
                }
                out.write(block, 0, count);
            }
        } catch (IOException | RuntimeException error) {
            copy.delete();
            throw error;
        }
        return copy;
    }
}
