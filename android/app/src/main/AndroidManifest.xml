<?xml version="1.0" encoding="utf-8"?>
<!-- The app asks for no permission, so it cannot reach a network. -->
<manifest xmlns:android="http://schemas.android.com/apk/res/android">
    <uses-feature android:glEsVersion="0x00030000" android:required="true" />
    <uses-feature android:name="android.hardware.vulkan.version" android:required="false" />

    <!-- Without enableOnBackInvokedCallback="false", Back is no key from API 36 on.
         A game's choice of orientation holds on large screens only under appCategory="game". -->
    <application
        android:appCategory="game"
        android:enableOnBackInvokedCallback="false"
        android:icon="@mipmap/icon"
        android:label="@string/title"
        android:theme="@android:style/Theme.Material.NoActionBar">
        <activity
            android:name="org.reprise.runtime.MainActivity"
            android:configChanges="colorMode|density|fontScale|keyboard|keyboardHidden|layoutDirection|locale|mcc|mnc|navigation|orientation|screenLayout|screenSize|smallestScreenSize|touchscreen|uiMode"
            android:exported="true"
            android:launchMode="singleTask">
            <meta-data android:name="android.app.lib_name" android:value="reprise_android" />
            <intent-filter>
                <action android:name="android.intent.action.MAIN" />
                <category android:name="android.intent.category.LAUNCHER" />
            </intent-filter>
        </activity>
    </application>
</manifest>
